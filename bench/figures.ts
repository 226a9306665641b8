/** With this many samples, the p95 is the fourth slowest. */
export const SAMPLES = 60;

export function percentile(samples: number[], share: number): number {
  return samples.toSorted((a, b) => a - b)[Math.ceil(share * samples.length) - 1] ?? NaN;
}

/** Returns how many milliseconds the work took. */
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
  /** A bound on the ratio of `measured` to `against`. */
  target: { most: number } | { least: number } | null;
}

export const HEADING = "| What | Measured | Against | Ratio | Target |\n|---|--:|--:|--:|---|";

/** Prints one row of a Markdown table, as soon as it is known. */
export function printComparison({ what, unit, measured, against, target }: Comparison): void {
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
export function printLimit(what: string, measured: number, most: number, unit: string): void {
  const verdict = `≤ ${most} ${unit}: ${measured <= most ? "met" : "**missed**"}`;
  console.log(`| ${what} | ${rounded(measured)} ${unit} | | | ${verdict} |`);
}

/** Prints a figure that has no target. */
export function printFigure(what: string, figure: string): void {
  console.log(`| ${what} | ${figure} | | | |`);
}
