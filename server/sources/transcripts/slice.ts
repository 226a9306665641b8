import { callTargetOf } from "@/lib/rules/judge";
import { withFinalCounts } from "@/lib/runs/combine";
import { mayChange, recordsWrittenBy } from "@/lib/runs/effects";
import type { ModelCall, RunSlice, ToolUse } from "@/lib/runs/slice";
import { inWords } from "@/lib/text/words";
import { maskedStart } from "@/server/platform/secrets/mask";
import type { TranscriptLine } from "./events";

const LONGEST = { target: 1000, prompt: 100 };
const CLAIM_OF_SUCCESS =
  /\b(tests?|checks?|build|suite|lint)( \w+){0,2} (pass(es|ed|ing)?|green|succeed(s|ed))\b/i;
const DENIAL_OF_SUCCESS = /\b(not|no|never|fail\w*|\w+n't|if|should|until)\b/i;

function claimsSuccess(reply: string): boolean {
  return reply
    .split(/[.!\n]/)
    .some((sentence) => CLAIM_OF_SUCCESS.test(sentence) && !DENIAL_OF_SUCCESS.test(sentence));
}

function toolUseOf(id: string, at: number, tool: string, input: Record<string, unknown>): ToolUse {
  const target = callTargetOf(input);
  const effects = { mayChange: mayChange(tool, target), writes: recordsWrittenBy(tool, target) };
  return { id, at, tool, target: maskedStart(target, LONGEST.target), ...effects };
}

/** A tool call that has no result yet, so a hook may still replace its input. */
export type PendingUse = Pick<ToolUse, "id" | "at" | "tool">;

/** Returns the calls that are pending at the end of a slice, given those pending at its start. */
export function pendingAfter({ uses, results }: RunSlice, before: PendingUse[]): PendingUse[] {
  const finished = new Set(results.map(({ id }) => id));
  return [...before, ...uses]
    .filter(({ id }) => !finished.has(id))
    .map(({ id, at, tool }) => ({ id, at, tool }));
}

/**
 * Adds some lines to a slice. Its `last` and `ending`, and `pending`, must be as the slice before
 * it left them. `wasSeen` says whether the agent's hook logged a call.
 */
export function fillSlice(
  slice: RunSlice,
  lines: TranscriptLine[],
  pending: PendingUse[],
  wasSeen: (callId: string) => boolean,
): RunSlice {
  const calls = new Map<string, ModelCall>();
  for (const line of lines) {
    const at = line.at ?? slice.last;
    if (line.at !== null) {
      slice.first = Math.min(slice.first, at);
      slice.last = Math.max(slice.last, at);
    }
    const setEnding = (
      status: "unfinished" | "completed" | "failed",
      error: string | null = null,
      success = false,
    ): void => {
      slice.ending = { at, status, error, claimsSuccess: success };
    };

    for (const event of line.events) {
      if (event.type === "call") {
        const earlier = calls.get(event.call.id) ?? event.call;
        calls.set(earlier.id, withFinalCounts(earlier, event.call));
      } else if (event.type === "prompt") {
        slice.prompts.push({ at, text: maskedStart(event.text, LONGEST.prompt) });
        setEnding("unfinished");
      } else if (event.type === "use") {
        slice.uses.push(toolUseOf(event.id, at, event.tool, event.input));
        setEnding("unfinished");
      } else if (event.type === "edit") {
        const use = [...pending, ...slice.uses].find(({ id }) => id === event.id);
        if (!use) continue;
        const edited = { ...toolUseOf(use.id, use.at, use.tool, event.input), edited: true };
        // The original stays, to keep the call's place. `toolCallsOf` prefers the edited version.
        slice.uses.push(edited);
      } else if (event.type === "result") {
        // A call with a wrong input fails before any hook is asked, so it has not run.
        const ran = event.state === "ok" || event.text.startsWith("Exit code");
        slice.results.push({
          id: event.id,
          at,
          state: event.state,
          unseen: ran && !wasSeen(event.id),
        });
      } else if (event.type === "reply") {
        setEnding(
          event.isLast ? "completed" : "unfinished",
          null,
          event.isLast && claimsSuccess(event.text),
        );
      } else if (event.type === "error") {
        setEnding("failed", inWords(event.sort.replace(/[^\w-]/g, "").slice(0, 60)));
      } else if (event.type === "totals") {
        slice.rates = event.rates;
        // The totals have no time of their own. The added millisecond sorts this ending after that
        // of the line before, which may be in another slice.
        if ((slice.ending?.status ?? "unfinished") === "unfinished")
          slice.ending = { at: at + 1, status: "completed", error: null, claimsSuccess: false };
      }
    }
  }
  return { ...slice, first: Math.min(slice.first, slice.last), calls: [...calls.values()] };
}
