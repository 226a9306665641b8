import { groupsOf } from "@/lib/data/groups";
import type { Link } from "@/lib/live/summary";
import { isLaterTurn, nearestBefore } from "@/lib/model/answered";
import type { Message } from "@/lib/model/kinds/messages";
import { dayIn, isAfter } from "@/lib/time/days";
import { momentOf } from "@/lib/time/moment";

/**
 * Puts one session's messages, given in order of time, in the order of sending. Agents' clocks
 * disagree, so a message is brought forward if a reply to it would otherwise come first.
 */
export function inOrderOfSending(messages: Message[], zone: string): Message[] {
  const ordered: Message[] = [];
  const reached = new Set<Message>();
  function place(message: Message): void {
    if (reached.has(message)) return;
    reached.add(message);
    answeredBy(message, messages).forEach(place);
    ordered.push(message);
  }
  byDayAndTurn(messages, zone).forEach(place);
  return ordered;
}

function answeredBy(reply: Message, messages: Message[]): Message[] {
  return reply.inResponseTo.flatMap((name) => {
    const named = messages.filter(
      (each) => each !== reply && each.filenames.includes(name) && !isLaterTurn(each, reply),
    );
    // Folders can hold differing copies of one turn, and the reply may mean any of them.
    const nearest = nearestBefore(named, reply);
    return named.filter(({ turn }) => turn === nearest?.turn);
  });
}

/** Says why a message of a replay is not where its time alone would put it, or null if it is. */
export function placingOf(ordered: Message[], place: number, zone: string): string | null {
  const [message, ...rest] = ordered.slice(place);
  if (!message) return null;
  if (rest.some((later) => isAfter(momentOf(message), momentOf(later), zone)))
    return "placed before a reply that is dated earlier";
  return message.dateOnly ? "no time: placed by its turn" : null;
}

/** A message with only a date goes after that day's last one with a lower turn, or opens the day. */
function byDayAndTurn(messages: Message[], zone: string): Message[] {
  const turnOf = ({ turn }: Message): number =>
    typeof turn === "number" ? turn : Number.MAX_VALUE;
  const days = groupsOf(messages, (message) => dayOfSending(message, zone));
  days.sort(([a], [b]) => (dayOfSending(a, zone) < dayOfSending(b, zone) ? -1 : 1));
  return days.flatMap((day) => {
    const ordered = day.filter(({ dateOnly }) => !dateOnly);
    const untimed = day.filter(({ dateOnly }) => dateOnly).sort((a, b) => turnOf(a) - turnOf(b));
    for (const message of untimed) {
      const previous = ordered.findLastIndex((each) => turnOf(each) <= turnOf(message));
      ordered.splice(previous + 1, 0, message);
    }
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
