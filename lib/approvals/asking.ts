import type { Asking } from "@/lib/model/approval";
import type { Message } from "@/lib/model/transport";
import { HUMAN } from "@/lib/names";

type Envelope = Pick<
  Message,
  "from" | "to" | "type" | "ackRequired" | "taskState" | "actionGate" | "consensus"
>;

const TELLS = /\b(ack|acknowledge?ment|notification|vote)\b/;
const SETTLED = /^(open|closed|resolved|approved|released)\b/i;
const PERSON = /(^|[^a-z])(human|operator)([^a-z]|$)/i;

/** In what way a message asks for a human, if it does. */
export function askingOf(message: Envelope): Asking | null {
  if (message.from === HUMAN) return null;
  const type = (message.type ?? "").replaceAll("_", "-");
  if (type === "halt") return "halt";
  const onlyTells = TELLS.test(type) || Boolean(message.consensus?.vote);

  if (message.to.includes(HUMAN)) {
    if (type === "escalation") return "escalation";
    if (!onlyTells && /\bproposal\b/.test(type)) return "proposal";
    if (!onlyTells && /\brequest\b/.test(type)) return "request";
    if (message.taskState === "input-required") return "input";
    if (message.ackRequired) return "acknowledgement";
  }

  // A gate's status is free text. Many say only "blocked", and name the human in the condition.
  const status = message.actionGate?.status ?? "";
  if (SETTLED.test(status)) return null;
  const blockedOnHuman =
    /^blocked/i.test(status) && PERSON.test(message.actionGate?.condition ?? "");
  return PERSON.test(status) || (blockedOnHuman && !onlyTells) ? "review" : null;
}
