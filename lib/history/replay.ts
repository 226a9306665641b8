import { groupsOf } from "@/lib/data/groups";
import type { Link } from "@/lib/live/summary";
import type { Message } from "@/lib/model/kinds/messages";
import { dayIn } from "@/lib/time/days";
import { momentOf } from "@/lib/time/moment";

/**
 * Puts one session's messages, given in order of time, in the order of sending. A message with only
 * a date goes after the last message of that day with a lower turn, or else opens the day.
 */
export function inOrderOfSending(messages: Message[], zone: string): Message[] {
  const turnOf = ({ turn }: Message): number =>
    typeof turn === "number" ? turn : Number.MAX_VALUE;
  const days = groupsOf(messages, (message) => dayOfSending(message, zone));
  days.sort(([a], [b]) => (dayOfSending(a, zone) < dayOfSending(b, zone) ? -1 : 1));
  return days.flatMap((day) => {
    const ordered = day.filter(({ dateOnly }) => !dateOnly);
    for (const message of day
      .filter(({ dateOnly }) => dateOnly)
      .sort((a, b) => turnOf(a) - turnOf(b)))
      ordered.splice(
        ordered.findLastIndex((each) => turnOf(each) <= turnOf(message)) + 1,
        0,
        message,
      );
    return ordered;
  });
}

/** Undated messages get a day that sorts last. */
function dayOfSending(message: Message, zone: string): string {
  const at = momentOf(message);
  return at === null ? "undated" : dayIn(at, zone);
}

/** Counts the messages between each two parties. `messages` must be in the order of sending. */
export function linksOf(messages: Pick<Message, "from" | "to" | "at">[]): Link[] {
  const links = new Map<string, Link>();
  for (const { from, to: recipients, at } of messages) {
    for (const to of recipients) {
      const key = JSON.stringify([from, to]);
      const earlier = links.get(key);
      const lastAt = at ?? earlier?.lastAt ?? null;
      links.set(key, { from, to, messages: (earlier?.messages ?? 0) + 1, lastAt });
    }
  }
  return [...links.values()];
}
