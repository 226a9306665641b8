import { z } from "zod";

/** With fewer cases, a 95% interval can span well over half the scale, so no rate is given. */
export const MIN_CASES = 10;

const Z = 1.959964;

export const Estimate = z.object({ share: z.number(), low: z.number(), high: z.number() });
export type Estimate = z.infer<typeof Estimate>;

export const Rate = z.object({
  hits: z.number(),
  cases: z.number(),
  /** Null with too few cases. */
  estimate: Estimate.nullable(),
});
export type Rate = z.infer<typeof Rate>;

/** Wilson's 95% score interval, which stays sound near 0 and 1. */
export function wilson(hits: number, cases: number): Estimate {
  const share = hits / cases;
  const correction = Z ** 2 / cases;
  const centre = (share + correction / 2) / (1 + correction);
  const halfWidth =
    (Z * Math.sqrt((share * (1 - share) + correction / 4) / cases)) / (1 + correction);
  return {
    share,
    low: hits === 0 ? 0 : centre - halfWidth,
    high: hits === cases ? 1 : centre + halfWidth,
  };
}

export function rateOf(hits: number, cases: number): Rate {
  return { hits, cases, estimate: cases >= MIN_CASES ? wilson(hits, cases) : null };
}

export function sumOf<T>(items: readonly T[], amountOf: (item: T) => number): number {
  return items.reduce((sum, item) => sum + amountOf(item), 0);
}
