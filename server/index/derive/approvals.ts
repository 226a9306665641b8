import { type Aliases, HUMAN } from "@/lib/agents/names";
import { type JudgedSession, judgedSession } from "@/lib/approvals/session";
import type { SessionChanges } from "@/lib/approvals/session-inputs";
import { sessionToAnswerIn } from "@/lib/approvals/session-names";
import type { RecordOf } from "@/lib/model/record";
import { isoTime } from "@/lib/time/moment";
import { groupKeysStarting } from "@/server/index/facts";
import { requestsGroupKey, verdictsOfSession } from "@/server/index/group-key";
import { idOf } from "@/server/index/id";
import { AFFECTS_REQUESTS } from "@/server/index/schema";
import { select } from "@/server/index/select";
import type { Sql } from "@/server/platform/sql";
import { judgedAgents } from "./agents";
import { type Derivation, perIndex } from "./derivation";
import { storeOf, verdictAt } from "./session-store";

/** About how many messages and gates are kept in memory, over all sessions. */
const MOST_CACHED = 30_000;
/** A session with more messages than this waits until every source has been read once. */
const LONG_SESSION = 1000;
const KINDS = ["rounds", "approvals", "proposals"] as const;

/**
 * Temporary triggers that record changed messages and gates in `unjudged`, for the sessions that
 * are cached in memory. Changing `temp_store` would drop them, so they are created only after first
 * indexing. A row of `cached` says that `session` depends on the records of `of_session`.
 */
const TRACK_CHANGES = [
  "CREATE TEMP TABLE cached (session TEXT, of_session TEXT, PRIMARY KEY (of_session, session))",
  "CREATE TEMP TABLE unjudged (session TEXT, kind TEXT, id TEXT, PRIMARY KEY (session, kind, id))",
  ...["messages", "gates"].flatMap((kind) =>
    Object.entries({ INSERT: "new", UPDATE: "new", DELETE: "old" }).map(
      ([change, row]) => `
        CREATE TEMP TRIGGER "${kind} ${change}" AFTER ${change} ON ${kind} BEGIN
          INSERT INTO unjudged SELECT session, '${kind}', ${row}.id FROM cached
          WHERE of_session = coalesce(${row}.session, '') ON CONFLICT DO NOTHING;
        END`,
    ),
  ),
];

interface CachedSession {
  judged: JudgedSession;
  aliases: Aliases;
}

const memoryOf = perIndex(() => ({
  /** The cached sessions, with the most recently changed last. */
  cached: new Map<string, CachedSession>(),
  hasTriggers: false,
  reviewedAt: "",
  /** The agents' halt histories that `reviewApprovals` has already seen. */
  reviewed: new WeakSet<object>(),
}));

function evict(sql: Sql, session: string): void {
  if (!memoryOf(sql).cached.delete(session)) return;
  for (const table of ["cached", "unjudged"])
    sql.run(`DELETE FROM ${table} WHERE session = ?`, session);
}

/** Caches a session, and evicts the least recently changed ones that no longer fit. */
function cache(sql: Sql, session: string, entry: CachedSession): void {
  const memory = memoryOf(sql);
  if (!memory.hasTriggers) for (const statement of TRACK_CHANGES) sql.run(statement);
  memory.hasTriggers = true;
  if (!memory.cached.delete(session)) {
    const watch =
      "INSERT OR IGNORE INTO cached VALUES (:session, :session), (:session, :answeredIn)";
    sql.run(watch, { session, answeredIn: sessionToAnswerIn(session) });
  }
  let room = MOST_CACHED - entry.judged.size();
  for (const [name, { judged }] of [...memory.cached].reverse()) {
    room -= judged.size() + 100;
    if (room < 0) evict(sql, name);
  }
  memory.cached.set(session, entry);
}

/** Returns a cached session's changed records, or all relevant records of an uncached session. */
function changesIn(
  sql: Sql,
  session: string,
  isCached: boolean,
): Pick<SessionChanges, "messages" | "gates"> {
  const gated = `session IS :gated AND +awaiting = '${HUMAN}'`;
  const names = { session, gated: session || null, answeredIn: sessionToAnswerIn(session) };
  if (!isCached) {
    const notable = `INDEXED BY notable_messages WHERE session IN (:session, :answeredIn) AND ${AFFECTS_REQUESTS}`;
    const byId = <R extends { id: string }>(records: R[]): Map<string, R> =>
      new Map(records.map((record) => [record.id, record]));
    return {
      messages: byId(select(sql, "messages", `${notable} ORDER BY _tie`, names)),
      gates: byId(select(sql, "gates", `WHERE ${gated} ORDER BY _tie`, names)),
    };
  }
  const changed = <K extends "messages" | "gates">(
    kind: K,
    test: string,
  ): Map<string, RecordOf<K> | undefined> =>
    new Map(
      sql
        .rows<[string]>(
          "DELETE FROM unjudged WHERE session = ? AND kind = ? RETURNING id",
          session,
          kind,
        )
        .map(([id]) => [id, select(sql, kind, `WHERE id = :id AND ${test}`, { ...names, id })[0]]),
    );
  return { messages: changed("messages", "1"), gates: changed("gates", `+${gated}`) };
}

/** What has changed besides a session's messages and gates. */
interface OtherChanges {
  now: number;
  /** The group keys of the verdicts that were added, changed or removed. */
  verdictKeys?: string[];
  /** The agents whose halt history may have changed. */
  halted?: string[];
}

/**
 * Derives the approvals and consensus rounds of one session, and checks them against the
 * invariants. The session is read once and then cached, so that a change costs only what it
 * touches.
 */
export function deriveApprovals(
  derivation: Derivation,
  session: string,
  { now, verdictKeys = [], halted = [] }: OtherChanges,
): void {
  const { sql, replace, aliases, filled } = derivation;
  const isLong = `SELECT 1 FROM messages WHERE session = ? LIMIT 1 OFFSET ${LONG_SESSION}`;
  if (!filled && sql.value(isLong, session)) {
    sql.run("INSERT OR IGNORE INTO postponed VALUES (?)", requestsGroupKey(session));
    return;
  }
  const { cached } = memoryOf(sql);
  if (cached.get(session)?.aliases !== aliases) evict(sql, session);
  const known = cached.get(session)?.judged;
  const changes = changesIn(sql, session, known !== undefined);
  const prefix = `${idOf(session)} `;
  const groupsIn = (kind: string): [string][] =>
    sql.rows(`SELECT id FROM ${kind} WHERE _group > ? AND _group < ?`, prefix, `${prefix}~`);
  const old = known ? [] : KINDS.flatMap((kind) => groupsIn(kind).map(([id]) => ({ kind, id })));
  if (!known && changes.messages.size + changes.gates.size + old.length === 0) return;

  const judged = known ?? judgedSession(storeOf(derivation, session));
  const keys = known ? verdictKeys : groupKeysStarting(sql, verdictsOfSession(session));
  const verdicts = new Map(keys.map((key) => [key, verdictAt(derivation, key)]));
  const { written, removed } = judged.update({ ...changes, verdicts, halted, now });
  const kept = new Set(written.map(({ record }) => record.id));
  for (const entry of written) replace(entry.record.kind, prefix + entry.record.id, [entry]);
  for (const { kind, id } of [...old, ...removed])
    if (!kept.has(id)) replace(kind, prefix + id, []);
  if (filled) cache(sql, session, { judged, aliases });
}

/** Approvals also change with no change in their session: as time passes, and as agents resume. */
export function reviewApprovals(derivation: Derivation, now: number): void {
  const { sql, filled } = derivation;
  if (!filled) return;
  const memory = memoryOf(sql);
  const times = { since: memory.reviewedAt, now: isoTime(now) };
  memory.reviewedAt = times.now;
  const expired = "deadline > :since AND deadline <= :now AND +status IN ('pending', 'deferred')";
  const due = [
    ...select(sql, "approvals", `WHERE ${expired}`, times),
    ...select(sql, "approvals", "WHERE status = 'deferred'").filter(
      ({ deferredUntil }) => Date.parse(deferredUntil ?? "") <= now,
    ),
  ];
  const sessions = new Map(due.map(({ session }): [string, string[]] => [session, []]));
  for (const [agent, { halts }] of judgedAgents(sql)) {
    if (memory.reviewed.has(halts)) continue;
    memory.reviewed.add(halts);
    const halted = "SELECT DISTINCT session FROM approvals WHERE agent = ? AND +type = 'halt'";
    for (const [session] of sql.rows<[string]>(halted, agent))
      sessions.set(session, [...(sessions.get(session) ?? []), agent]);
  }
  for (const [session, halted] of sessions) deriveApprovals(derivation, session, { now, halted });
}
