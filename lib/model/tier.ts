import { z } from "zod";
import type { Tier } from "./base";

const LEVELS: Record<Tier, number> = { public: 0, shared: 1, commercial: 2, private: 3 };

export function levelOf(tier: Tier): number {
  return LEVELS[tier];
}

/** The most closed of the tiers that were declared. With none declared, private. */
export function strictest(tiers: (Tier | undefined)[]): Tier {
  const declared = tiers.filter((tier) => tier !== undefined);
  return declared.sort((a, b) => levelOf(b) - levelOf(a))[0] ?? "private";
}

/** `full` sees everything. `open` sees the public and shared tiers, without `guarded` fields. */
export const Audience = z.enum(["full", "open"]);
export type Audience = z.infer<typeof Audience>;
