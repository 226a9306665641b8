import { HUMAN } from "@/lib/agents/names";
import { isLaterTurn } from "@/lib/model/answered";
import type { Decision } from "@/lib/model/kinds/decisions";
import type { Message } from "@/lib/model/kinds/messages";
import { isAfter } from "@/lib/time/days";
import { momentOf } from "@/lib/time/moment";
import type { Similar } from "./similar-messages";

export interface SameDay {
  similar: Similar[];
  /** Whether a message came after the first one that states the decision. */
  followsStatement: (message: Message) => boolean;
}

/**
 * Orders messages against a decision that has only a date. The first message of that day that
 * shares its wording shows that the decision had been made by then, so later messages are dropped.
 */
export function orderWithinDay(found: Similar[], decision: Decision, zone: string): SameDay {
  const isSameDay = (message: Message): boolean =>
    isAfter(momentOf(message), momentOf(decision), zone) === null;

  function comesAfter(one: Message, other: Message): boolean {
    const byTurn =
      one.session === other.session && (isLaterTurn(one, other) || isLaterTurn(other, one));
    return byTurn
      ? isLaterTurn(one, other)
      : isAfter(momentOf(one), momentOf(other), zone) === true;
  }

  const statements = found
    .filter(({ message, strength }) => strength !== "weak" && isSameDay(message))
    .map(({ message }) => message)
    .filter(({ type }) => !type?.endsWith("proposal"));
  const first =
    statements.find((one) => !statements.some((other) => comesAfter(one, other))) ?? statements[0];
  const followsStatement = (message: Message): boolean =>
    first !== undefined && isSameDay(message) && comesAfter(message, first);

  const similar = found.flatMap((each): Similar[] => {
    const { message, strength } = each;
    if (followsStatement(message)) return [];
    if (!statements.includes(message)) return [each];
    // A human's message is likely to be the decision's cause, while an agent's may only report it.
    return [{ ...each, basis: "statement", strength: message.from === HUMAN ? strength : "weak" }];
  });
  return { similar, followsStatement };
}
