import { canonicalName } from "@/lib/agents/names";
import type { Run } from "@/lib/model/kinds/runs";
import { modelCallsOf, summariseRun, toolCallsOf } from "@/lib/runs/combine";
import type { RunSlice } from "@/lib/runs/slice";
import { isoTime } from "@/lib/time/moment";
import { factsAt, factsOfType, originsOf } from "@/server/index/facts";
import { BUCKET_SIZE, minuteBucketAt } from "@/server/index/minute-bucket";
import type { StoredRecord } from "@/server/index/records";
import { type Derivation, firstOf } from "./derivation";
import { plainRecordsAt } from "./plain-record";
import { markInherited, storeModelCalls, storeToolCalls } from "./run-calls";

/** A row and a transcript are of one run if they start within this long of each other. */
const JOIN_MS = 30_000;

/** Returns an SQL condition, with its parameters, for the agent's runs that start near `at`. */
function near({ agent, at }: Pick<Run, "agent" | "at">): [string, ...unknown[]] {
  const bucket = (offset: number): number => minuteBucketAt(isoTime(Date.parse(at ?? "") + offset));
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
 * Derives the runs that changed transcripts or rows affect. A run with both is one record, under
 * the transcript's id, which the row's id also opens.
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

  /** Writes a row as a run of its own, and queues the nearby transcripts, since one may join it. */
  function writeRow(groupKey: string): void {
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

  /** Joins a run to the row nearest in time, unless a nearer run has that row. Returns the row. */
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
    if (had !== undefined && had !== best?.groupKey) writeRow(had);
    return best?.row;
  }

  function writeRun(run: string): void {
    const facts = factsOfType("run-slice", factsAt(sql, `run:${run}`));
    const slices = facts.map(({ fact }) => fact.slice);
    const agent = agentOf(slices);
    const all = modelCallsOf(slices, prices);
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
    if (joined === undefined) writeRow(groupKey);
    else due.add(joined);
  }
  // `due` grows during this loop: a run queues those that share its calls or whose row it takes.
  for (const run of due) {
    due.delete(run);
    writeRun(run);
  }
}

/** Merges a run with its row. A failure in the row wins, since only the row has the exit code. */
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
    event,
    prompt,
    exitCode,
    cost,
    caveats,
    facets,
    status,
    failed,
    error: [...new Set([error, own.error])].filter(Boolean).join(": ") || null,
    origins: [...own.origins, ...origins],
  };
  return { record, otherIds: row ? [row.record.id, ...(row.otherIds ?? [])] : [] };
}
