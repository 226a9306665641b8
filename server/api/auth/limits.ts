import { RateLimiterMemory, RateLimiterRes } from "rate-limiter-flexible";
import { Refusal } from "@/lib/errors/refusal";

/** The limits for each minute. They are far above normal use, and far below what guessing needs. */
export const PER_MINUTE = {
  failures: 20,
  tokenGuesses: 100,
  providerSignIns: 120,
  actions: 300,
  reports: 1200,
  anonymousReads: 3000,
};

export type Limit = keyof typeof PER_MINUTE;

export interface RateLimits {
  /** Counts one request by `who`, and throws a 429 if that is over the limit. */
  spend: (limit: Limit, who: string) => Promise<void>;
  /** Throws a 429 if `who` is already over the limit. It counts nothing. */
  check: (limit: Limit, who: string) => Promise<void>;
}

export function openLimits(): RateLimits {
  const limiters: Partial<Record<Limit, RateLimiterMemory>> = {};
  const limiterOf = (limit: Limit): RateLimiterMemory =>
    (limiters[limit] ??= new RateLimiterMemory({ points: PER_MINUTE[limit], duration: 60 }));

  function tooMany({ msBeforeNext }: RateLimiterRes): Refusal {
    const retryAfter = Math.ceil(msBeforeNext / 1000);
    return new Refusal(429, `Too many requests. Try again in ${retryAfter} seconds.`, {
      retryAfter,
    });
  }

  return {
    async spend(limit, who) {
      await limiterOf(limit)
        .consume(who)
        .catch((refusal: unknown) => {
          throw refusal instanceof RateLimiterRes ? tooMany(refusal) : refusal;
        });
    },
    async check(limit, who) {
      const spent = await limiterOf(limit).get(who);
      if (spent && spent.consumedPoints > PER_MINUTE[limit]) throw tooMany(spent);
    },
  };
}
