import { MIN_CASES, type Rate } from "@/lib/statistics/rate";

export function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}

export function rateInWords({ estimate }: Rate): string {
  if (!estimate) return `fewer than ${MIN_CASES} cases`;
  const { share, low, high } = estimate;
  return `${percent(share)} (${Math.floor(100 * low)}–${Math.ceil(100 * high)})`;
}
