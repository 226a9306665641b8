import { isReported, reportedBy } from "@/lib/agents/place";
import type { Json } from "@/lib/model/base";
import { timeFields } from "@/lib/time/moment";
import { type AgentReport, reportsAfter } from "@/server/journal/reports";
import { fieldsOf } from "@/server/platform/fields";
import { sqlOn, stored } from "@/server/platform/sql";
import { openSqlite } from "@/server/platform/sqlite";
import type { ChangeBatch, Fact, Part, RunningSource, SourceContext } from "./batch";
import { upsertBatch, replaceBatch, removeBatch } from "./diff";
import { readMessageFile } from "./files/message-file";
import { readPresence } from "./files/presence-files";
import { SESSIONS } from "./files/read-file";
import { noticeKey } from "./notices";
import { recordFact } from "./values/draft";
import { readEnvelope } from "./values/envelope";

/** A part whose stamp is the `seq` of the last report read. No agent has the empty name. */
const BOOKMARK = partOf("", ".");

function partOf(agent: string, path: string, table: string | null = null): Part {
  const place = reportedBy(agent);
  return { root: place, folder: place, owner: agent || null, path, table };
}

function factsOf(report: AgentReport, publicKey: string): Fact[] {
  const { agent, sort, session, filename } = report;
  const file = { text: report.text, value: stored<Json>(report.text) };
  const fields = fieldsOf(file.value, "utc");
  if (sort === "heartbeat") return readPresence(fields, agent, { runtime: null });
  if (sort !== "receipt")
    return [
      {
        type: "message-file",
        key: "message",
        file: readMessageFile(file, fields, report, publicKey),
      },
    ];
  const envelope = readEnvelope(fields, session, filename);
  const processed = { processed: true, processedAt: fields.moment("fetched_at") };
  return [{ type: "message-row", key: "receipt", envelope, ...processed, facets: [] }];
}

/**
 * Returns the batch for a hook's or telemetry's report. Its part has no owner, since such a report
 * gives no way to send the agent a message.
 */
function batchOfRuns({ agent, sort, id, text }: AgentReport): ChangeBatch {
  const key = `${sort} ${agent} ${id}`;
  const upserts: Fact[] =
    sort === "hook"
      ? [
          {
            type: "hook",
            key,
            agent,
            ...stored<{ installedAt: string | null; checkedAt: string }>(text),
          },
        ]
      : [
          { type: "run-slice", key, slice: stored(text) },
          { type: "telemetry", key: `sender ${agent}`, agent },
        ];
  return { part: partOf("", sort), upserts, removals: [] };
}

/** Brings what agents have reported into the index, as if each had a folder of those files. */
export function followReports(journalFile: string, context: SourceContext): RunningSource {
  const { factStore, emit, publicKey } = context;
  const sql = sqlOn(openSqlite(journalFile, { readonly: true, fileMustExist: true }));
  let seq = Number(factStore.find(BOOKMARK)?.stamp ?? 0);

  const latest = sql.value<number | null>("SELECT max(seq) FROM reports") ?? 0;
  if (latest < seq) {
    // The journal was restored from a backup.
    const sites = factStore.sites().filter(({ root }) => isReported(root));
    emit(
      sites.flatMap(({ root }) =>
        factStore.partsOf(root).map((part) => removeBatch(factStore, part)),
      ),
    );
    seq = 0;
  }

  /** Returns the batch that adds to the count of reports in an agent's `sources` record. */
  function countBatch(agent: string, added: number): ChangeBatch {
    const whole = partOf(agent, ".");
    const key = noticeKey(whole, "sources");
    const earlier = factStore.factOf(whole, key);
    const had = earlier?.type === "record" && earlier.draft.kind === "sources" && earlier.draft;
    const source = recordFact(key, {
      kind: "sources",
      agent,
      path: agent,
      facets: [],
      caveats: [],
      schemaVersion: null,
      ...timeFields(new Date().toISOString()),
      type: "reports",
      state: "current",
      progress: null,
      parts: (had ? had.parts : 0) + added,
    });
    return upsertBatch(factStore, whole, had && added === 0 ? [] : [source]);
  }

  function poll(): void {
    for (let page = reportsAfter(sql, seq); page.length > 0; page = reportsAfter(sql, seq)) {
      const added = new Map<string, number>();
      const batches = page.map((report) => {
        const { agent, sort, session, filename } = report;
        if (sort === "hook" || sort === "telemetry") return batchOfRuns(report);
        const path = `${SESSIONS}/${session}/${filename}`;
        const part = partOf(agent, path, sort === "receipt" ? "receipts" : null);
        const isNew = (sort === "message" || sort === "heartbeat") && !factStore.find(part);
        added.set(agent, (added.get(agent) ?? 0) + Number(isNew));
        return replaceBatch(factStore, part, factsOf(report, publicKey));
      });
      const stamp = String(page.at(-1)?.seq);
      const counts = [...added].map(([agent, count]) => countBatch(agent, count));
      emit([...batches, ...counts, { part: BOOKMARK, upserts: [], removals: [], stamp }]);
      seq = Number(stamp);
    }
  }

  poll();
  return { firstRead: Promise.resolve(), poll, stop: sql.close };
}
