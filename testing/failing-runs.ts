import { DAY, HOUR, MINUTE } from "@/lib/time/moment";
import type { AgentFolder } from "./agent-folder";

export interface Burst {
  /** Hours after the start of the week. */
  hour: number;
  /** One failed run for each, a minute apart. */
  errors: string[];
}

/** Writes a week with a run every 20 minutes, of which every 17th fails alone, and the bursts. */
export function writeWeekOfRuns(agent: AgentFolder, start: number, bursts: Burst[]): void {
  const usual = Array.from({ length: (7 * DAY) / (20 * MINUTE) }, (_, run) => ({
    at: start + run * 20 * MINUTE,
    error: run % 17 === 8 ? "The model did not answer in time" : null,
  })).filter(({ at }) => bursts.every(({ hour }) => Math.abs(at - start - hour * HOUR) > 2 * HOUR));
  const inBursts = bursts.flatMap(({ hour, errors }) =>
    errors.map((error, place) => ({ at: start + hour * HOUR + place * MINUTE, error })),
  );
  agent.exec(
    "CREATE TABLE IF NOT EXISTS spawn_log (agent_id, status, exit_code, error, cost, duration_ms, started_at)",
  );
  agent.insert(
    "spawn_log",
    ...[...usual, ...inBursts]
      .sort((a, b) => a.at - b.at)
      .map(({ at, error }) => ({
        agent_id: agent.id,
        status: error === null ? "completed" : "failed",
        exit_code: error === null ? 0 : 1,
        error,
        cost: 1,
        duration_ms: 9000,
        started_at: new Date(at).toISOString(),
      })),
  );
}

export function repeated(count: number, text: (place: number) => string): string[] {
  return Array.from({ length: count }, (_, place) => text(place));
}
