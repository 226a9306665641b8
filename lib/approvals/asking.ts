import { HUMAN } from "@/lib/agents/names";
import type { RequestType } from "@/lib/model/kinds/approvals";
import type { Message } from "@/lib/model/kinds/messages";

type Envelope = Pick<
  Message,
  "from" | "to" | "type" | "ackRequired" | "taskState" | "actionGate" | "consensus"
>;

const ANSWERS = /\b(ack|acknowledge?ment|vote)\b/;
const PERSON = /\b(human|operator|user)\b/;
const WAITING = /\b(await\w*|wait\w*|pending|blocked|needs?|requires?|required)\b/;
const NOT_WAITING = /\b(no|not|without|cleared|unblocked|approved|resolved|closed)\b/;

function lowerCaseWords(text: string): string {
  return text.toLowerCase().replace(/[_-]/g, " ");
}

/** A gate's status is free text, such as "blocked — awaiting human review". */
export function awaitsPerson(status: string): boolean {
  const words = lowerCaseWords(status);
  const [before = ""] = words.split(WAITING);
  return PERSON.test(words) && WAITING.test(words) && !NOT_WAITING.test(before);
}

/** In what way a message asks for a human, if it does. */
export function requestTypeOf(message: Envelope): RequestType | null {
  if (message.from === HUMAN) return null;
  const type = lowerCaseWords(message.type ?? "");
  if (type === "halt") return "halt";
  const answering = ANSWERS.test(type) || Boolean(message.consensus?.vote);
  const isInformational = answering || /\bnotification\b/.test(type);

  if (message.to.includes(HUMAN)) {
    if (type === "escalation") return "escalation";
    if (!isInformational && /\bproposal\b/.test(type)) return "proposal";
    if (!isInformational && /\brequest\b/.test(type)) return "request";
    if (!answering && message.taskState === "input-required") return "input";
    if (!answering && message.ackRequired) return "acknowledgement";
  }

  // Many gates say only "blocked", and name the human in their condition.
  const status = message.actionGate?.status ?? "";
  const onHuman =
    /^blocked/i.test(status) &&
    /\bhuman\b/.test(lowerCaseWords(message.actionGate?.condition ?? ""));
  return awaitsPerson(status) || (onHuman && !isInformational) ? "review" : null;
}
