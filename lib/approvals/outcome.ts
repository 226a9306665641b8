import { z } from "zod";
import type { Base } from "@/lib/model/base";
import type { Gate } from "@/lib/model/kinds/gates";
import type { Message } from "@/lib/model/kinds/messages";
import type { Outcome, Verdict, VerdictProgress } from "@/lib/model/verdict";
import { momentOf } from "@/lib/time/moment";
import type { GivenVerdict, SessionContext } from "./context";

export const VERDICT_WORDS = {
  approve: "Approved",
  deny: "Denied",
  defer: "Deferred",
  reply: "Replied to",
};

type Terms = Pick<GivenVerdict, "verdict" | "conditions" | "isEdited">;

export function termsInWords({ verdict, conditions, isEdited }: Terms): string {
  const terms = conditions ? " with conditions" : isEdited ? " with an edit" : "";
  return VERDICT_WORDS[verdict] + terms;
}

export function verdictInWords(given: Terms & { by: string }): string {
  return `${termsInWords(given)} by ${given.by}`;
}

export function outcomeElsewhere(
  summary: string,
  at: string | null,
  messageId: string | null = null,
): Outcome {
  return { summary, at, by: null, verdict: null, reason: null, messageId, progress: null };
}

export function outcomeOfAnswer(answer: Message): Outcome {
  const signed = answer.signature === "valid" ? "a signed" : "an unsigned";
  return outcomeElsewhere(`Answered by ${signed} message from human`, momentOf(answer), answer.id);
}

const SIGNED_VERDICTS = {
  APPROVE: "approve",
  "APPROVE-WITH-CONDITIONS": "approve",
  DENY: "deny",
} as const;

const SignedPayload = z.object({
  verdict: z.enum(["APPROVE", "APPROVE-WITH-CONDITIONS", "DENY"]).optional(),
  conditions: z.array(z.string()).optional(),
  reason: z.string().nullish(),
  text: z.string().nullish(),
  decided_by: z.string().optional(),
  request_cid: z.string(),
  updated_input: z.unknown().optional(),
});

/** The verdict in a message that Compositor signed. Null if it names none of `cids`. */
export function outcomeOfSigned(
  message: Message,
  body: string,
  cids: string[],
): (Outcome & { verdict: Verdict }) | null {
  const payload = SignedPayload.safeParse(JSON.parse(body || "null")).data;
  if (!payload || !cids.includes(payload.request_cid)) return null;
  const verdict = payload.verdict ? SIGNED_VERDICTS[payload.verdict] : "reply";
  const by = payload.decided_by ?? null;
  const summary = verdictInWords({
    verdict,
    conditions: payload.conditions,
    isEdited: payload.updated_input !== undefined,
    by: by ?? "a signed message",
  });
  const reason = payload.reason ?? payload.text ?? null;
  return { ...outcomeElsewhere(summary, message.at, message.id), verdict, by, reason };
}

/**
 * Whether a message is the one that Compositor wrote for a verdict. A peer shows only the row,
 * which has no verdict id, so a row is matched by its time and subject.
 */
function carries(message: Message, { verdictId, sent }: GivenVerdict): boolean {
  if (message.verdictId !== null) return message.verdictId === verdictId;
  const isRow = message.origins.every(({ table }) => table !== null);
  return isRow && message.at === sent?.at && (message.subject ?? sent.subject) === sent.subject;
}

/** What a message and its verdict are matched by. The hundred verdicts of a batch share a time. */
export function verdictKeysOf({
  verdictId,
  at,
}: Message): { verdictId: string[] } | { sentAt: Message["at"][] } {
  return verdictId === null ? { sentAt: [at] } : { verdictId: [verdictId] };
}

/**
 * Whether the journal has the verdict that a message carries. If so, the journal's entry counts.
 */
export function isInJournal(message: Message, context: SessionContext): boolean {
  return context.verdictsWith(verdictKeysOf(message)).some((verdict) => carries(message, verdict));
}

/**
 * Whether a reply to one of an agent's filenames means another agent's message of that name. The
 * reply's recipients tell them apart.
 */
export function answersAnother(
  { to, inResponseTo }: Message,
  agent: string | null,
  filenames: string[],
  { messagesNamed }: SessionContext,
): boolean {
  if (to.includes(agent ?? "")) return false;
  const named = messagesNamed(inResponseTo.filter((name) => filenames.includes(name)));
  return named.some(({ from }) => to.includes(from));
}

export function outcomeOfVerdict(
  given: GivenVerdict,
  context: SessionContext,
  gate: Gate | null,
): Outcome {
  const { verdict, reason, by, at, destinations, error, givenUp } = given;
  const operatorMessage = context
    .fromHumanWith({ verdictId: [given.verdictId], sentAt: [given.sent?.at] })
    .find((message) => carries(message, given));
  const unreached = given.recipients.filter(
    (name) => !destinations.some(({ agent }) => agent === name),
  );
  const isRelayed = unreached.length > 0 && unreached.length === given.recipients.length;
  const progress: VerdictProgress = {
    recordedAt: at,
    deliveredAt: unreached.length > 0 ? null : given.deliveredAt,
    destinations,
    unreached,
    error,
    givenUp,
    // A verdict left in another agent's folder does not show that the asking agent processed it.
    processed: isRelayed ? "no row" : processedOf(operatorMessage, given.deliveredAt !== null),
    gateReleased: gate && gate.status !== "waiting" && !timedOut(gate),
  };
  return {
    summary: verdictInWords(given),
    at,
    by,
    verdict,
    reason,
    ...(given.conditions && { conditions: given.conditions }),
    messageId: operatorMessage?.id ?? null,
    progress: verdict === "defer" ? null : progress,
  };
}

function processedOf(
  operatorMessage: Message | undefined,
  delivered: boolean,
): VerdictProgress["processed"] {
  if (operatorMessage?.processed) return operatorMessage.processedAt === null ? "unproven" : "yes";
  return delivered && operatorMessage?.processed === null ? "no row" : "no";
}

export function timedOut(gate: Gate): boolean {
  return /time|expire|fallback/.test(gate.status ?? "");
}

type Timed = Pick<Base, "at" | "dateOnly"> & Partial<Pick<Message, "turn">>;

/** When either time is only a date, two records of the same day are ordered by their turns. */
export function isLater(later: Timed, earlier: Timed): boolean {
  const length = later.dateOnly || earlier.dateOnly ? "YYYY-MM-DD".length : undefined;
  const laterAt = later.at?.slice(0, length);
  const earlierAt = earlier.at?.slice(0, length);
  if (laterAt && earlierAt && laterAt !== earlierAt) return laterAt > earlierAt;
  return (
    typeof later.turn !== "number" || typeof earlier.turn !== "number" || later.turn >= earlier.turn
  );
}
