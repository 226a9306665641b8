import { z } from "zod";
import type { ModelCall } from "./slice";

const dollars = z.number().min(0);

/** Dollars for a million tokens. Cache prices that are left out follow from the price of input. */
const Price = z.strictObject({
  input: dollars,
  output: dollars,
  cacheRead: dollars.optional(),
  cacheWrite: dollars.optional(),
  cacheWriteHour: dollars.optional(),
  contextWindow: z.number().positive().optional(),
});
export type Price = z.infer<typeof Price>;

export const Prices = z.record(z.string(), Price);
export type Prices = z.infer<typeof Prices>;

/** The day on which `LIST_PRICES` was last checked. */
export const PRICES_DATE = "2026-12-26";

const SHORT_WINDOW = 200_000;
const LONG_WINDOW = 1_000_000;

const LIST_PRICES: Prices = {
  "claude-fable-5-1": { input: 10, output: 50, cacheRead: 0.25, contextWindow: LONG_WINDOW },
  "claude-fable-5": { input: 10, output: 50, contextWindow: LONG_WINDOW },
  "claude-opus-5-6": { input: 4, output: 20, cacheRead: 0.2, contextWindow: LONG_WINDOW },
  "claude-opus-5-5": { input: 4, output: 20, cacheRead: 0.2, contextWindow: LONG_WINDOW },
  "claude-opus-5": { input: 5, output: 25, contextWindow: LONG_WINDOW },
  "claude-opus-4-8": { input: 5, output: 25, contextWindow: LONG_WINDOW },
  "claude-opus-4-7": { input: 5, output: 25, contextWindow: LONG_WINDOW },
  "claude-opus-4-6": { input: 5, output: 25, contextWindow: LONG_WINDOW },
  "claude-opus-4-5": { input: 5, output: 25, contextWindow: SHORT_WINDOW },
  "claude-opus-4-1": { input: 15, output: 75, contextWindow: SHORT_WINDOW },
  "claude-opus-4": { input: 15, output: 75, contextWindow: SHORT_WINDOW },
  "claude-sonnet-5-5": { input: 2, output: 10, cacheRead: 0.1, contextWindow: LONG_WINDOW },
  "claude-sonnet-5": { input: 2, output: 10, contextWindow: LONG_WINDOW },
  "claude-sonnet-4-6": { input: 3, output: 15, contextWindow: LONG_WINDOW },
  "claude-sonnet-4-5": { input: 3, output: 15, contextWindow: SHORT_WINDOW },
  "claude-sonnet-4": { input: 3, output: 15, contextWindow: SHORT_WINDOW },
  "claude-3-7-sonnet": { input: 3, output: 15, contextWindow: SHORT_WINDOW },
  "claude-haiku-4-5": { input: 1, output: 5, contextWindow: SHORT_WINDOW },
  "claude-3-5-haiku": { input: 0.8, output: 4, contextWindow: SHORT_WINDOW },
};

/** How many times its list price a model costs in fast mode. */
const FAST_FACTORS: Record<string, number> = {
  "claude-opus-5-6": 2,
  "claude-opus-5-5": 2,
  "claude-opus-5": 2,
  "claude-opus-4-8": 2,
  "claude-opus-4-7": 6,
  "claude-opus-4-6": 6,
};
const US_ONLY_FACTOR = 1.1;
const SEARCH_USD = 0.01;

/** Providers write a model's date as `-20240806`, `-2024-08-06` or `@20240806`. */
const withoutDate = (model: string): string =>
  model.replace(/([-@]\d{8}|-\d{4}-\d\d-\d\d)?(\[1m\])?$/, "");

function priceIn(table: Prices, model: string | null): Price | undefined {
  const names = model === null ? [] : [model, withoutDate(model)];
  return names.flatMap((name) => (Object.hasOwn(table, name) ? (table[name] ?? []) : []))[0];
}

/** A model's price, from the operator's table before the list. A date after its name is ignored. */
export function priceOf(model: string | null, own: Prices): Price | undefined {
  return priceIn(own, model) ?? priceIn(LIST_PRICES, model);
}

/** The operator's price for a model may leave its window out, and then the list's holds. */
export function contextWindowOf(model: string | null, own: Prices): number | undefined {
  return priceIn(own, model)?.contextWindow ?? priceIn(LIST_PRICES, model)?.contextWindow;
}

type Tokens = Pick<ModelCall, "input" | "output" | "cacheRead" | "cacheWrite" | "cacheWriteHour">;

function costAt(
  price: Price,
  { input, output, cacheRead, cacheWrite, cacheWriteHour }: Tokens,
): number {
  const perMillion =
    input * price.input +
    output * price.output +
    cacheRead * (price.cacheRead ?? 0.1 * price.input) +
    (cacheWrite - cacheWriteHour) * (price.cacheWrite ?? 1.25 * price.input) +
    cacheWriteHour * (price.cacheWriteHour ?? 2 * price.input);
  return perMillion / 1e6;
}

/** The list cost of a call that is charged for more than its tokens, and null for any other. */
export function surchargedCostOf(
  call: Tokens & Pick<ModelCall, "model">,
  { isFast, isUsOnly, searches }: { isFast: boolean; isUsOnly: boolean; searches: number },
): number | null {
  const price = isFast || isUsOnly || searches > 0 ? priceIn(LIST_PRICES, call.model) : undefined;
  if (!price) return null;
  const fast = isFast ? (FAST_FACTORS[withoutDate(call.model ?? "")] ?? 1) : 1;
  return costAt(price, call) * fast * (isUsOnly ? US_ONLY_FACTOR : 1) + searches * SEARCH_USD;
}

/** A call's cost: at the operator's price, else by its own figure, else at the list price. */
export function costOf(call: ModelCall, own: Prices): number | null {
  const price =
    priceIn(own, call.model) ??
    (call.costUsd === null ? priceIn(LIST_PRICES, call.model) : undefined);
  return price ? costAt(price, call) : call.costUsd;
}

/**
 * A call's relative cost, by the usual ratios of prices. It is used to divide Claude Code's total
 * for a model with no known price among the calls.
 */
export function weightOf(tokens: Tokens): number {
  return costAt({ input: 1, output: 5 }, tokens);
}
