import type { FinishedUse, PricedCall } from "@/lib/runs/combine";
import type { Sql } from "@/server/platform/sql";

/** The other runs that have a copy of one of this run's model calls. */
function runsSharingWith(sql: Sql, run: string): string[] {
  const query =
    "SELECT DISTINCT b.run FROM model_calls a JOIN model_calls b ON b.id = a.id AND b.run != a.run WHERE a.run = ?";
  return sql.rows<[string]>(query, run).flat();
}

/** Stores a run's model calls. Returns the other runs that shared a call with it, before or now. */
export function storeModelCalls(
  sql: Sql,
  run: string,
  agent: string | null,
  calls: PricedCall[],
  createdAt: number,
): string[] {
  const before = runsSharingWith(sql, run);
  for (const table of ["model_calls", "prompts"])
    sql.run(`DELETE FROM ${table} WHERE run = ?`, run);
  const addPrompt = "INSERT INTO prompts (run, text) VALUES (?, ?) RETURNING id";
  const prompts = new Set(calls.map(({ prompt }) => prompt));
  const promptIds = new Map([...prompts].map((text) => [text, sql.value(addPrompt, run, text)]));
  const created = Math.round(createdAt).toString(36).padStart(10, "0");
  for (const call of calls) {
    // A shared call counts for a run that did not copy it, and among those for the oldest.
    const precedence = `${Number(call.copied)}${created}`;
    const figures = [call.input, call.output, call.cacheRead, call.cacheWrite, call.costUsd];
    const prompt = promptIds.get(call.prompt);
    const row = [run, call.id, precedence, agent, call.model, prompt, call.at, ...figures];
    sql.run("INSERT INTO model_calls VALUES (?, ?, ?, 1, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row);
  }
  return [...new Set([...before, ...runsSharingWith(sql, run)])];
}

/** Marks which of a run's calls count as its own, and returns the ids of those that do not. */
export function markInherited(sql: Sql, run: string): Set<string> {
  const isFirst = `NOT EXISTS (
    SELECT 1 FROM model_calls b WHERE b.id = a.id AND (b.precedence, b.run) < (a.precedence, a.run))`;
  sql.run(
    `UPDATE model_calls AS a SET counts = NOT counts WHERE run = ? AND counts != (${isFirst})`,
    run,
  );
  return new Set(
    sql.rows<[string]>("SELECT id FROM model_calls WHERE run = ? AND NOT counts", run).flat(),
  );
}

export function storeToolCalls(
  sql: Sql,
  run: string,
  agent: string | null,
  tools: FinishedUse[],
): void {
  for (const table of ["tool_calls", "tool_writes"])
    sql.run(`DELETE FROM ${table} WHERE run = ?`, run);
  for (const { id, at, tool, target, state, durationMs, unseen, writes } of tools) {
    const row = [run, id, agent, at, tool, target, state, durationMs, Number(unseen)];
    sql.run("INSERT INTO tool_calls VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row);
    for (const name of state === "ok" ? writes : [])
      sql.run("INSERT OR IGNORE INTO tool_writes VALUES (?, ?, ?)", run, id, name);
  }
}
