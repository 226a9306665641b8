import { canonicalName } from "@/lib/agents/names";
import type { Run } from "@/lib/model/kinds/runs";
import { modelCallsOf, summariseRun, toolCallsOf } from "@/lib/runs/combine";
import type { RunSlice } from "@/lib/runs/slice";
import { factsAt, factsOfType, originsOf } from "@/server/index/facts";
import { BUCKET_SIZE, minuteBucketAt } from "@/server/index/minute-bucket";
import type { StoredRecord } from "@/server/index/records";
import { type Derivation, firstOf } from "./derivation";
import { plainRecordsAt } from "./plain-record";
import { markInherited, storeModelCalls, storeToolCalls } from "./run-calls";

/** A row and a transcript are of one run if they start within this long of each other. */
const JOIN_MS = 30_000;

/** The condition for an agent's runs that start about then, with its parameters. */
function near({ agent, at }: Pick<Run, "agent" | "at">): [string, ...unknown[]] {
  const bucket = (offset: number): number =>
    minuteBucketAt(new Date(Date.parse(at ?? "") + offset).toISOString());
  return [
    "agent = ? AND _n >= ? AND _n < ?",
    agent,
    bucket(-2 * JOIN_MS),
    bucket(2 * JOIN_MS) + BUCKET_SIZE,
  ];
}

function rowAt(derivation: Derivation, groupKey: string): StoredRecord<Run> | undefined {
  const [entry] = plainRecordsAt(derivation, groupKey);
  return entry?.record.kind === "runs" ? { ...entry, record: entry.record } : undefined;
}

/**
 * Derives the runs that some transcripts or rows bear on. A run with both is one record, under the
 * transcript's id, which the row's id also opens.
 */
export function deriveRuns(derivation: Derivation, runKeys: string[], rowKeys: string[]): void {
  const { sql, aliases, prices, replace } = derivation;
  const changed = new Set(runKeys.map((key) => key.slice("run:".length)));
  const due = new Set(changed);

  function agentOf(slices: RunSlice[]): string | null {
    const ofTranscripts = slices.filter(({ from }) => from === "transcript");
    const name = firstOf([...ofTranscripts, ...slices], ({ agent }) => agent);
    return name && canonicalName(name, aliases);
  }

  /** Shows a row by itself, and has the transcripts near it look at it again. */
  function showRow(groupKey: string): void {
    const row = rowAt(derivation, groupKey);
    replace("runs", groupKey, row ? [row] : []);
    if (!row?.record.at || !sql.value("SELECT 1 FROM runs WHERE sessionId NOT NULL")) return;
    const [condition, ...params] = near(row.record);
    for (const [id] of sql.rows<[string]>(
      `SELECT id FROM runs WHERE ${condition} AND +sessionId NOT NULL`,
      ...params,
    ))
      due.add(id);
  }

  /** Joins a run to the nearest row that no nearer transcript has, and returns that row. */
  function joinRow(
    run: string,
    start: Pick<Run, "agent" | "at"> | null,
  ): StoredRecord<Run> | undefined {
    const had = sql.value<string>("DELETE FROM joined_rows WHERE run = ? RETURNING group_key", run);
    const [condition, ...params] = start?.agent ? near(start) : ["0"];
    const nearby = `SELECT coalesce(group_key, _group) FROM runs LEFT JOIN joined_rows ON run = id
      WHERE ${condition} AND (+sessionId IS NULL OR group_key NOT NULL)`;
    const [best] = [had ?? [], ...sql.rows<[string]>(nearby, ...params)]
      .flat()
      .flatMap((groupKey) => {
        const row = rowAt(derivation, groupKey);
        const gap = Math.abs(Date.parse(row?.record.at ?? "") - Date.parse(start?.at ?? ""));
        const rival = sql.get<{ run: string; gap: number }>(
          "SELECT run, gap FROM joined_rows WHERE group_key = ?",
          groupKey,
        );
        const isNearest = !rival || gap < rival.gap || (gap === rival.gap && run < rival.run);
        return row && row.record.agent === start?.agent && gap <= JOIN_MS && isNearest
          ? { groupKey, row, gap, rival }
          : [];
      })
      .sort((a, b) => a.gap - b.gap || a.groupKey.localeCompare(b.groupKey));

    if (best) {
      sql.run("INSERT OR REPLACE INTO joined_rows VALUES (?, ?, ?)", best.groupKey, run, best.gap);
      replace("runs", best.groupKey, []);
      if (best.rival) due.add(best.rival.run);
    }
    if (had !== undefined && had !== best?.groupKey) showRow(had);
    return best?.row;
  }

  function showRun(run: string): void {
    const facts = factsOfType("run-slice", factsAt(sql, `run:${run}`));
    const slices = facts.map(({ fact }) => fact.slice);
    const [agent, all] = [agentOf(slices), modelCallsOf(slices, prices)];
    if (changed.delete(run)) {
      const createdAt = Math.min(Date.now(), ...slices.map((slice) => slice.createdAt));
      for (const other of storeModelCalls(sql, run, agent, all, createdAt)) due.add(other);
    }
    const inherited = markInherited(sql, run);
    const inheritedUntil = all.findLast(({ id }) => inherited.has(id))?.at ?? -1;
    const calls = all.filter(({ id }) => !inherited.has(id));
    const tools = toolCallsOf(slices, inheritedUntil);
    storeToolCalls(sql, run, agent, tools);
    const summary =
      slices.length > 0 ? summariseRun(slices, { calls, tools, inheritedUntil }, prices) : null;
    const row = joinRow(run, summary && { agent, at: summary.at });
    replace(
      "runs",
      `run:${run}`,
      summary ? [entryOfRun({ ...summary, id: run, agent, origins: originsOf(facts) }, row)] : [],
    );
  }

  for (const groupKey of rowKeys) {
    const joined = sql.value<string>("SELECT run FROM joined_rows WHERE group_key = ?", groupKey);
    if (joined === undefined) showRow(groupKey);
    else due.add(joined);
  }
  // A run that shares another's calls, or takes its row, adds that run to the set again.
  for (const run of due) {
    due.delete(run);
    showRun(run);
  }
}

/** The agent's own row says how a run ended, since it knows the exit code. */
function entryOfRun(
  own: Pick<Run, "id" | "agent" | "origins"> & ReturnType<typeof summariseRun>,
  row: StoredRecord<Run> | undefined,
): StoredRecord<Run> {
  const {
    event = null,
    prompt = null,
    exitCode = null,
    cost = null,
    origins = [],
    caveats = [],
    facets = [],
  } = row?.record ?? {};
  const { status, failed, error } = row?.record.failed ? row.record : own;
  const record: Run = {
    ...own,
    kind: "runs",
    dateOnly: false,
    tier: "private",
    joined: row !== undefined,
    ...{ event, prompt, exitCode, cost, caveats, facets, status, failed },
    error: [...new Set([error, own.error])].filter(Boolean).join(": ") || null,
    origins: [...own.origins, ...origins],
  };
  return { record, otherIds: row ? [row.record.id, ...(row.otherIds ?? [])] : [] };
}
