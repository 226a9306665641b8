import { type Input, numberIn } from "@/lib/model/constructs";
import type { Agent } from "@/lib/model/kinds/agents";
import type { Observation } from "@/lib/model/kinds/observations";
import { hasActivity, isTranscriptGone } from "@/lib/model/kinds/runs";
import type { Sensor } from "@/lib/model/kinds/sensors";
import { rounded } from "@/lib/psychometrics/formulas";
import type { Inputs } from "@/lib/psychometrics/readings";
import { snapshotValues } from "@/lib/psychometrics/trail";
import { HOUR, isoTime, MINUTE } from "@/lib/time/moment";
import { select } from "@/server/index/select";
import type { Sql } from "@/server/platform/sql";
import { hasMessageTable, latestRunOf } from "./health-inputs";

/**
 * Counting stops here. The formulas only ask whether any message exists, and cap events far lower.
 */
const MOST_COUNTED = 100;

interface Known {
  agent: Agent;
  sensors: Sensor[];
  snapshot: Observation | undefined;
}

/**
 * Gathers an agent's inputs. With no records of a kind, that input is missing rather than 0. Only an
 * empty table of messages counts as 0.
 */
export function inputsOf(sql: Sql, { agent, sensors, snapshot }: Known, now: number): Inputs {
  const { id } = agent;
  const inputs: Inputs = {};
  const [database] = select(sql, "sources", "WHERE agent = ? AND +type = 'database'", id);
  const recordedAt = database?.at ?? agent.at;
  const hourAgo = isoTime(now - HOUR);
  const figure = (query: string, ...params: unknown[]): number | null =>
    sql.value<number | null>(query, ...params) ?? null;
  const lastHour = (table: string, counted: string, among = "1"): number | null =>
    figure(
      `SELECT sum(coalesce(at >= ? AND ${counted}, 0))
       FROM (SELECT * FROM ${table} WHERE agent = ? AND ${among} ORDER BY _n DESC LIMIT ${MOST_COUNTED})`,
      hourAgo,
      id,
    );
  function put(
    input: Input,
    value: number | null | undefined,
    from: string,
    at = recordedAt,
  ): void {
    // Where an input has several sources, the largest counts.
    if (typeof value === "number" && value > (inputs[input]?.value ?? -1)) {
      inputs[input] = { value, at, from };
    }
  }

  put("unprocessed_messages", agent.backlog, "its backlog");
  const messages = figure(
    `SELECT count(*) FROM (SELECT 1 FROM "messages:tags" WHERE name = 'agent' AND value = ? LIMIT ${MOST_COUNTED})`,
    id,
  );
  if (messages || hasMessageTable(sql, id))
    put("total_messages", messages, `its messages, counted up to ${MOST_COUNTED}`);
  if (figure("SELECT 1 FROM gates WHERE agent = ? LIMIT 1", id)) {
    const overdue =
      "SELECT count(*) FROM gates WHERE status = 'waiting' AND +agent = ? AND +timeoutAt < ?";
    put("handoffs_timing_out", figure(overdue, id, isoTime(now)), "its gates");
  }
  put(
    "triggers_fired",
    figure("SELECT sum(fireCount) FROM triggers WHERE agent = ?", id),
    "its triggers",
  );
  put("actions_last_hour", lastHour("actions", "1"), `its latest ${MOST_COUNTED} actions`);
  put(
    "errors_last_hour",
    lastHour("actions", "lower(evaluatorResult) = 'blocked'"),
    "its blocked actions",
  );
  // An incident with a span was detected by Compositor or opened by an operator.
  put("errors_last_hour", lastHour("incidents", "1", "lastAt IS NULL"), "its incidents");
  if (agent.autonomous !== null) {
    put("human_in_loop", Number(!agent.autonomous), "whether it is autonomous", agent.at);
  }

  for (const budget of select(sql, "budgets", "WHERE agent = ?", id)) {
    put("budget_spent", budget.spent, "its budget", budget.at);
    put("budget_cutoff", budget.cutoff ?? 0, "its budget", budget.at);
    put("consecutive_blocks", budget.consecutiveBlocks, "its budget", budget.at);
  }
  if (snapshot) {
    const previous = snapshotValues(snapshot).allostatic_load;
    put("previous_allostatic_load", previous, "its last snapshot", snapshot.at);
  }

  for (const { name, values, at, origins } of sensors) {
    const value = numberIn(values, "value");
    const from = origins[0]?.path ?? name;
    if (name === "tool_calls" || name === "context_pressure" || name === "deliverables_completed") {
      put(name, value, from, at);
    }
    if (name === "consecutive_failures") put("errors_last_hour", value, from, at);
    if (name === "session_start" && value !== null) {
      put("session_duration_minutes", Math.max(0, Math.floor((now - value) / MINUTE)), from, at);
    }
  }

  const run = latestRunOf(sql, id);
  if (!run || !hasActivity(run)) return inputs;
  const { toolCalls, contextTokens, contextWindow, durationMs, lastAt } = run;
  const from = "its latest run";
  const pressure =
    contextTokens !== null && contextWindow ? Math.min(1, contextTokens / contextWindow) : null;
  // Sensor files take priority, so the run gives only the inputs that no sensor gave.
  if (!inputs.tool_calls && !isTranscriptGone(run)) put("tool_calls", toolCalls, from, lastAt);
  if (!inputs.context_pressure)
    put("context_pressure", pressure && rounded(pressure, 3), from, lastAt);
  if (!inputs.session_duration_minutes)
    put("session_duration_minutes", durationMs && Math.floor(durationMs / MINUTE), from, lastAt);
  const failures =
    "SELECT count(*) FROM tool_calls WHERE agent = ? AND at > ? AND state = 'failed'";
  if (!sensors.some(({ name }) => name === "consecutive_failures"))
    put(
      "errors_last_hour",
      figure(failures, id, now - HOUR),
      "the failed tool calls of its runs",
      lastAt,
    );
  return inputs;
}
