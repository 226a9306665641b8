import type { Runtime } from "@/lib/model/kinds/agents";
import { MINUTE } from "@/lib/time/moment";

/** meshd starts no run that it cannot pay for in full, and a message costs this much. */
export const MESHD_MESSAGE_COST = 2;

/** Signs that are this much older than the latest one are taken to be from before a change. */
const OUTDATED_AFTER_MS = 30 * MINUTE;

/** Something in an agent's folder that only one runtime writes. */
export interface RuntimeSign {
  runtime: Runtime;
  at: string;
  /** It states a cron schedule, so the script runs whatever else does. */
  scheduled: boolean;
}

/** Nothing names an agent's runtime, so it is inferred. Null if there is no sign, or signs conflict. */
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
