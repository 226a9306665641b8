export function percentile(samples: number[], share: number): number {
  return samples.toSorted((a, b) => a - b)[Math.ceil(share * samples.length) - 1] ?? NaN;
}

export async function timed(work: () => unknown): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

export function rounded(value: number): string {
  return value.toLocaleString("en", { maximumSignificantDigits: 3 });
}

export interface Comparison {
  what: string;
  unit: string;
  measured: number;
  against: number;
  target: { most: number } | { least: number } | null;
}

export const HEADING = "| What | Measured | Against | Ratio | Target |\n|---|--:|--:|--:|---|";

/** Prints one row of a Markdown table, as soon as it is known. */
export function compare({ what, unit, measured, against, target }: Comparison): void {
  const ratio = measured / against;
  const figures = [`${rounded(measured)} ${unit}`, `${rounded(against)} ${unit}`, rounded(ratio)];
  console.log(`| ${what} | ${figures.join(" | ")} | ${verdictOn(ratio, target)} |`);
}

function verdictOn(ratio: number, target: Comparison["target"]): string {
  if (!target) return "";
  const [words, met] =
    "most" in target
      ? [`≤ ${target.most}`, ratio <= target.most]
      : [`≥ ${target.least}`, ratio >= target.least];
  return `${words}: ${met ? "met" : "**missed**"}`;
}

/** Prints a figure whose target is a limit of its own, and not a ratio. */
export function limit(what: string, measured: number, most: number, unit: string): void {
  const verdict = `≤ ${most} ${unit}: ${measured <= most ? "met" : "**missed**"}`;
  console.log(`| ${what} | ${rounded(measured)} ${unit} | | | ${verdict} |`);
}

export function state(what: string, figure: string): void {
  console.log(`| ${what} | ${figure} | | | |`);
}
