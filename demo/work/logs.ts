import type { WorkContext } from "@/demo/context";
import type { AgentId } from "@/demo/story/agents";
import { LOGBOOKS } from "@/demo/story/logbook";
import { isoDate, sqliteTime } from "@/demo/time";
import { isoTime } from "@/lib/time/moment";
import { readBudget } from "./budget";

export function recordEvent(
  context: WorkContext,
  agent: AgentId,
  type: string,
  detail: string,
): void {
  context
    .folder(agent)
    .state()
    .insert("mesh_events", {
      event_type: type,
      source: "sync",
      priority: "normal",
      agent_id: agent,
      payload: detail,
      created_at: sqliteTime(context.now),
    });
}

/** Ends a working session with an entry in the log and a health check. */
export function writeLogbook({ now, random, folder }: WorkContext, agent: AgentId): void {
  const { work, doubts } = LOGBOOKS[agent];
  const first = random.pick(work);
  const db = folder(agent).state();
  db.insert("session_log", {
    timestamp: isoTime(now),
    summary: `${first} ${random.pick(work.filter((other) => other !== first))}`,
    artifacts: `notes/${isoDate(now)}.md`,
    epistemic_flags: random.chance(0.2) ? random.pick(doubts) : null,
    created_at: sqliteTime(now),
  });

  const { blocks } = readBudget(folder(agent));
  const check =
    blocks > 0
      ? {
          check_type: "evaluator",
          status: "degraded",
          detail: `Blocked actions in a row: ${blocks}`,
        }
      : random.pick([
          {
            check_type: "shore-link",
            status: "healthy",
            detail: `Round trip ${random.int(4, 11)} ms`,
          },
          { check_type: "disk", status: "healthy", detail: `${random.int(31, 58)}% used` },
        ]);
  db.insert("health_observations", { ...check, agent_id: agent, observed_at: sqliteTime(now) });
}

/** Fires one of the agent's first two triggers, so that the others show as never fired. */
export function fireTrigger({ now, random, folder }: WorkContext, agent: AgentId): void {
  folder(agent)
    .state()
    .run(
      `UPDATE trigger_state SET fire_count = fire_count + 1, last_fired = ?, updated_at = ?
     WHERE rowid = ?`,
      sqliteTime(now),
      sqliteTime(now),
      random.pick([1, 1, 2]),
    );
}
