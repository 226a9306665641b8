import type { Link } from "@/lib/live/summary";
import type { Message } from "@/lib/model/kinds/messages";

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
