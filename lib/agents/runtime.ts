import type { Runtime } from "@/lib/model/kinds/agents";
import { MINUTE } from "@/lib/time/moment";

/** meshd starts no run that it cannot pay for in full, and a message costs this much. */
export const MESHD_MESSAGE_COST = 2;

/** A sign this much older than the latest is ignored, since the runtime may have changed. */
const OUTDATED_AFTER_MS = 30 * MINUTE;

/** Something in an agent's folder that only one runtime writes. */
export interface RuntimeSign {
  runtime: Runtime;
  at: string;
  /** The file states a cron schedule, so the script runs, even if a daemon does too. */
  scheduled: boolean;
}

/**
 * Infers an agent's runtime, since no file names it. Null if there are no signs or they conflict.
 */
export function runtimeFrom(signs: RuntimeSign[]): Runtime | null {
  const latest = Math.max(...signs.map(({ at }) => Date.parse(at)));
  const current = signs.filter(({ at }) => latest - Date.parse(at) <= OUTDATED_AFTER_MS);
  if (current.some(({ runtime, scheduled }) => runtime === "script" && scheduled)) return "script";
  const [first = null, second] = new Set(current.map(({ runtime }) => runtime));
  return second ? null : first;
}

export function isDaemon(runtime: Runtime | null): runtime is "meshd" | "agentd" {
  return runtime === "meshd" || runtime === "agentd";
}
