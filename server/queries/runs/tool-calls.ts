import { isReported, pathOf } from "@/lib/agents/place";
import { parseListQuery } from "@/lib/list/query";
import type { Run } from "@/lib/model/kinds/runs";
import type { Kind, MeshRecord } from "@/lib/model/record";
import { judgeCall } from "@/lib/rules/judge";
import type { RulePreview } from "@/lib/rules/model";
import type { WritingCall } from "@/lib/runs/model";
import { isoTime } from "@/lib/time/moment";
import { sitesIn } from "@/server/index/facts";
import { byId } from "@/server/index/select";
import { listRecords } from "@/server/queries/list";
import { agentIdIn } from "@/server/queries/names";
import type { Reader } from "@/server/queries/reader";
import { recordOr404 } from "@/server/queries/record";

const MOST = { examined: 5000, listed: 20 };

type ToolCallRow = Omit<RulePreview["items"][number], "at"> & { at: number };

const COLUMNS = "run runId, id callId, agent, at, tool, target";

/** Which of the latest tool calls a rule would have caught. */
export function previewRule(reader: Reader, query: URLSearchParams): RulePreview {
  const agent = agentIdIn(reader, query);
  const rule = {
    id: "",
    tool: query.get("tool") || "*",
    pattern: query.get("pattern")?.trim() || null,
    action: "ask",
    until: null,
    overrides: null,
  } as const;
  const calls = reader.all<ToolCallRow>(
    `SELECT ${COLUMNS} FROM tool_calls WHERE ${agent ? "agent = ?" : "? IS NULL"} ORDER BY at DESC LIMIT ${MOST.examined}`,
    agent,
  );
  const folders = new Map(
    sitesIn(reader)
      .filter(({ folder }) => !isReported(folder))
      .map(({ owner, folder }) => [owner, pathOf(folder)]),
  );
  const caught = calls.filter((call) => {
    const cwd = (call.agent && folders.get(call.agent)) ?? null;
    const ruling = judgeCall([rule], { ...call, cwd }, 0);
    // The index keeps only the start of a long command, which may not parse though the whole did.
    return ruling && (ruling.matched !== null || !call.target.endsWith("…"));
  });
  const items = caught.slice(0, MOST.listed).map((call) => ({ ...call, at: isoTime(call.at) }));
  return { examined: calls.length, total: caught.length, items };
}

/** The names under which `ToolUse.writes` knows a record. */
function writtenAs(reader: Reader, record: MeshRecord | undefined): string[] {
  if (record?.kind === "claims" && record.messageId !== null)
    return writtenAs(reader, byId(reader, "messages", record.messageId));
  if (record?.kind === "messages")
    return record.filenames.map((filename) => `${record.session}/${filename}`);
  return record?.kind === "decisions" ? [record.key] : [];
}

/** The tool calls of a record's own agent that wrote it, the earliest first. */
export function callsThatWrote(reader: Reader, kind: Kind, id: string): WritingCall[] {
  const record = recordOr404(reader, kind, id);
  return reader
    .all<ToolCallRow>(
      `SELECT DISTINCT ${COLUMNS} FROM tool_writes CROSS JOIN tool_calls USING (run, id)
       WHERE name IN (SELECT value FROM json_each(?)) AND +agent = ? ORDER BY at LIMIT ${MOST.listed}`,
      JSON.stringify(writtenAs(reader, record)),
      record.agent,
    )
    .map(({ runId, callId, tool, at }) => ({ runId, callId, tool, at: isoTime(at) }));
}

/** The records that each of these tool calls of a run wrote, by the call's id. */
export function recordsWrittenIn(
  reader: Reader,
  { id, agent }: Run,
  callIds: Set<string>,
): Map<string, MeshRecord[]> {
  const written = new Map<string, MeshRecord[]>();
  const writes = reader.rows<[string, string]>(
    "SELECT id, name FROM tool_writes WHERE run = ?",
    id,
  );
  for (const [callId, name] of writes.filter(([each]) => callIds.has(each))) {
    const [session = "", filename] = name.split("/");
    const query = filename
      ? parseListQuery("messages", { session, filenames: filename })
      : parseListQuery("decisions", { key: name });
    const own = listRecords(reader, query).items.filter((record) => record.agent === agent);
    written.set(callId, [...(written.get(callId) ?? []), ...own]);
  }
  return written;
}
