import type { Outcome, Progress } from "@/lib/model/approval";
import type { Base } from "@/lib/model/base";
import type { Gate } from "@/lib/model/operations";
import type { Message } from "@/lib/model/transport";
import { momentOf } from "@/lib/moment";
import type { GivenVerdict } from "./situation";

export const VERDICT_WORDS = {
  approve: "Approved",
  deny: "Denied",
  defer: "Deferred",
  reply: "Replied to",
};

export function verdictInWords({ verdict, by }: Pick<GivenVerdict, "verdict" | "by">): string {
  return `${VERDICT_WORDS[verdict]} by ${by}`;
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

export function outcomeOfVerdict(
  given: GivenVerdict,
  messages: Message[],
  gate: Gate | null,
): Outcome {
  const { verdictId, verdict, reason, by, at, deliveredAt, error, givenUp } = given;
  const letter = messages.find((message) => message.verdictId === verdictId);
  const progress: Progress = {
    recordedAt: at,
    deliveredAt,
    error,
    givenUp,
    processed: processedOf(letter, deliveredAt !== null),
    gateReleased: gate && gate.status !== "waiting" && !timedOut(gate),
  };
  return {
    summary: verdictInWords(given),
    at,
    by,
    verdict,
    reason,
    messageId: letter?.id ?? null,
    progress: verdict === "defer" ? null : progress,
  };
}

function processedOf(letter: Message | undefined, delivered: boolean): Progress["processed"] {
  if (letter?.processed) return letter.processedAt === null ? "unproven" : "yes";
  return delivered && letter?.processed === null ? "no row" : "no";
}

export function timedOut(gate: Gate): boolean {
  return /time|expire|fallback/.test(gate.status ?? "");
}

type Timed = Pick<Base, "at" | "dateOnly"> & Partial<Pick<Message, "turn">>;

/** A date alone is a whole day, within which only turns can tell. */
export function isLater(later: Timed, earlier: Timed): boolean {
  const length = later.dateOnly || earlier.dateOnly ? "YYYY-MM-DD".length : undefined;
  const [a, b] = [later.at?.slice(0, length), earlier.at?.slice(0, length)];
  if (a && b && a !== b) return a > b;
  return (
    typeof later.turn !== "number" || typeof earlier.turn !== "number" || later.turn >= earlier.turn
  );
}
