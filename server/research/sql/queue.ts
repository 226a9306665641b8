import pLimit, { type LimitFunction } from "p-limit";
import { Refusal } from "@/lib/errors/refusal";

/**
 * How many queries run at once. One user cannot take all, so another's can start without waiting.
 */
const AT_ONCE = { all: 3, perUser: 2 };
const MOST_WAITING_PER_USER = 16;

export type Queue = <T>(user: string, work: () => Promise<T>) => Promise<T>;

/** Each user has a queue of their own in front of the shared one, so users take turns. */
export function fairQueue(): Queue {
  const shared = pLimit(AT_ONCE.all);
  const queues = new Map<string, LimitFunction>();

  return async (user, work) => {
    const own = queues.get(user) ?? pLimit(AT_ONCE.perUser);
    queues.set(user, own);
    if (own.pendingCount >= MOST_WAITING_PER_USER) {
      throw new Refusal(429, "Too many of your queries are waiting. Try again in a moment.");
    }
    return own(() => shared(work));
  };
}
