import type { HeldCall } from "@/lib/api/hook";
import type { RequestState } from "@/lib/api/reporting";
import type { HookSettings } from "@/lib/rules/hook-files";
import { callServer, messageOf, parseOwn, Refused } from "./server";

const WAIT_SECONDS = 2;
const SLACK_MS = 5000;
/** A held call waits this long for a server that is restarting. */
const OUTAGE_MS = 10_000;
const RETRY_MS = 500;

export type HoldResult =
  | { runs: true; input: HeldCall["input"] | undefined; note: string | null }
  | { runs: false; reason: string };

const TIMED_OUT: HoldResult = { runs: false, reason: "Nobody decided on this call in time." };

function outcomeOf({ status, by, reason, answer }: RequestState): HoldResult {
  if (status === "expired") return TIMED_OUT;
  const who = by ?? "An operator";
  if (status !== "approved") {
    const why = reason ?? "no reason was given";
    return { runs: false, reason: `${who} did not approve this call: ${why}` };
  }
  const { payload } = parseOwn<{ payload: { updated_input?: HeldCall["input"] } }>(
    JSON.stringify(answer),
  );
  const input = payload.updated_input;
  const notes = [
    input && `${who} changed this call's input to ${JSON.stringify(input)}.`,
    reason && `${who} approved this call, and noted: ${reason}`,
  ];
  return { runs: true, input, note: notes.filter(Boolean).join(" ") || null };
}

/** Asks for a verdict on one call, and waits for it. Anything but an approval refuses the call. */
export async function hold(settings: HookSettings, call: HeldCall): Promise<HoldResult> {
  const { randomUUID } = await import("node:crypto");
  const id = randomUUID();
  const seconds = settings.holdSeconds;
  const end = Date.now() + seconds * 1000;
  let heardAt: number | null = null;
  let wasPaused = false;
  while (Date.now() < end) {
    try {
      if (heardAt === null) {
        await callServer(settings, "held-calls", { id, call, seconds }, SLACK_MS);
        heardAt = Date.now();
      }
      const path = `requests/${id}?wait=${WAIT_SECONDS}`;
      const state = await callServer<RequestState>(
        settings,
        path,
        null,
        WAIT_SECONDS * 1000 + SLACK_MS,
      );
      heardAt = Date.now();
      const isOpen = state.status === "pending" || state.status === "deferred";
      // The server denies a paused agent's call. One more wait fetches that verdict, if it can be given.
      if (state.paused && (wasPaused || !isOpen))
        return { runs: false, reason: "You were paused while this call was held." };
      wasPaused = state.paused;
      // An edit is in the signed answer, so until that comes it is not known what was approved.
      const awaitsAnswer = state.status === "approved" && state.answer === null;
      if (!isOpen && !awaitsAnswer) return outcomeOf(state);
    } catch (error) {
      if (error instanceof Refused || heardAt === null || Date.now() - heardAt > OUTAGE_MS)
        return {
          runs: false,
          reason: `This call needs an operator's approval, and Compositor could not be asked: ${messageOf(error)}`,
        };
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
  return TIMED_OUT;
}
