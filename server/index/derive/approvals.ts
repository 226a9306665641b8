import { type Aliases, HUMAN } from "@/lib/agents/names";
import { type JudgedSession, judgedSession } from "@/lib/approvals/session";
import type { SessionChanges } from "@/lib/approvals/session-inputs";
import { sessionsAffectedBy, sessionToAnswerIn } from "@/lib/approvals/session-names";
import type { MeshRecord, RecordOf } from "@/lib/model/record";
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

interface CachedSession {
  judged: JudgedSession;
  aliases: Aliases;
  /** The ids of the records that were written or removed since the session was last judged. */
  changed: Record<"messages" | "gates", Set<string>>;
}

const memoryOf = perIndex(() => ({
  /** The cached sessions, with the most recently changed last. */
  cached: new Map<string, CachedSession>(),
  reviewedAt: "",
  /** The agents' halt histories that `reviewApprovals` has already seen. */
  reviewed: new WeakSet<object>(),
}));

/** Tells the cached sessions of a record that was written or removed, if they depend on it. */
export function noteForApprovals(sql: Sql, record: MeshRecord): void {
  if (record.kind !== "messages" && record.kind !== "gates") return;
  for (const session of sessionsAffectedBy(record.session ?? ""))
    memoryOf(sql).cached.get(session)?.changed[record.kind].add(record.id);
}

/** Caches a session, and evicts the least recently changed ones that no longer fit. */
function cache(sql: Sql, session: string, judged: JudgedSession, aliases: Aliases): void {
  const { cached } = memoryOf(sql);
  cached.delete(session);
  let room = MOST_CACHED - judged.size();
  for (const [name, other] of [...cached].reverse()) {
    room -= other.judged.size() + 100;
    if (room < 0) cached.delete(name);
  }
  cached.set(session, { judged, aliases, changed: { messages: new Set(), gates: new Set() } });
}

/** Returns a cached session's changed records, or all relevant records of an uncached session. */
function changesIn(
  sql: Sql,
  session: string,
  known: CachedSession | undefined,
): Pick<SessionChanges, "messages" | "gates"> {
  const gated = `session IS :gated AND +awaiting = '${HUMAN}'`;
  const names = { session, gated: session || null, answeredIn: sessionToAnswerIn(session) };
  if (!known) {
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
      [...known.changed[kind]].map((id) => [
        id,
        select(sql, kind, `WHERE id = :id AND ${test}`, { ...names, id })[0],
      ]),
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
  if (cached.get(session)?.aliases !== aliases) cached.delete(session);
  const known = cached.get(session);
  const changes = changesIn(sql, session, known);
  const prefix = `${idOf(session)} `;
  const groupsIn = (kind: string): [string][] =>
    sql.rows(`SELECT id FROM ${kind} WHERE _group > ? AND _group < ?`, prefix, `${prefix}~`);
  const old = known ? [] : KINDS.flatMap((kind) => groupsIn(kind).map(([id]) => ({ kind, id })));
  if (!known && changes.messages.size + changes.gates.size + old.length === 0) return;

  const judged = known?.judged ?? judgedSession(storeOf(derivation, session));
  const keys = known ? verdictKeys : groupKeysStarting(sql, verdictsOfSession(session));
  const verdicts = new Map(keys.map((key) => [key, verdictAt(derivation, key)]));
  const { written, removed } = judged.update({ ...changes, verdicts, halted, now });
  const kept = new Set(written.map(({ record }) => record.id));
  for (const entry of written) replace(entry.record.kind, prefix + entry.record.id, [entry]);
  for (const { kind, id } of [...old, ...removed])
    if (!kept.has(id)) replace(kind, prefix + id, []);
  if (filled) cache(sql, session, judged, aliases);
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
