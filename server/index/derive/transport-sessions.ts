import { ALL, UNKNOWN } from "@/lib/agents/names";
import { tieBreakOf } from "@/lib/list/match";
import { Tier } from "@/lib/model/base";
import type { TransportSession } from "@/lib/model/kinds/transport-sessions";
import { levelOf } from "@/lib/model/tier";
import { factsAt, factsOfType, originsOf } from "@/server/index/facts";
import { sessionGroupKey } from "@/server/index/group-key";
import { idOf } from "@/server/index/id";
import { firstOrLast } from "@/server/index/select";
import type { Sql } from "@/server/platform/sql";
import { type Derivation, firstOf } from "./derivation";

const OF_SESSION = "WHERE session = :name AND +_tier <= :level";
const BY_THREAD = `"messages:count by session, thread, parentThread, processed" ${OF_SESSION}`;
const BY_AGENT = `"messages:count by session, agent" ${OF_SESSION}`;
const FLAGS = `"flags:count by session, resolved" ${OF_SESSION}`;

/**
 * Derives a session's record, which gets the strictest tier of its messages and flags. If that tier
 * is above `shared` although some messages are not, a second, `partial` record counts only those
 * messages. Each reader sees just one of the two.
 */
export function deriveTransportSession({ sql, replace }: Derivation, name: string): void {
  const id = idOf("transport-sessions", name);
  const open = levelOf("shared");
  const whole = sessionUpTo(sql, id, name, levelOf("private"));
  const isMixed =
    whole &&
    levelOf(whole.tier) > open &&
    sql.get(`SELECT 1 FROM ${BY_THREAD} AND count > 0`, { name, level: open });
  const part = isMixed ? sessionUpTo(sql, idOf(id, "partial"), name, open) : null;
  replace("transport-sessions", id, [
    ...(whole ? [{ record: whole }] : []),
    ...(part ? [{ record: { ...part, partial: true }, otherIds: [id] }] : []),
  ]);
}

/**
 * Builds a session's record from its messages and flags up to a tier. The figures come from the
 * rollups, since one session can hold years of messages.
 */
function sessionUpTo(sql: Sql, id: string, name: string, level: number): TransportSession | null {
  const manifests = factsOfType("manifest", factsAt(sql, sessionGroupKey(name)));
  const [latest] = firstOrLast(
    sql,
    "messages",
    "last",
    1,
    "session = ? AND +_tier <= ?",
    name,
    level,
  );
  if (!latest && manifests.length === 0) return null;

  const threads = sql.all<TransportSession["threads"][number]>(
    `SELECT thread id, max(nullif(parentThread, thread)) parent, sum(count) messages
     FROM ${BY_THREAD} GROUP BY thread`,
    { name, level },
  );
  if (threads.length > 1) {
    const began = new Map(threads.map((thread) => [thread, startOf(sql, name, thread.id, level)]));
    threads.sort((a, b) => ((began.get(a) ?? "") < (began.get(b) ?? "") ? -1 : 1));
  }
  const participants = sql
    .all<{ agent: string }>(`SELECT DISTINCT agent FROM ${BY_AGENT} ORDER BY 1`, { name, level })
    .map(({ agent }) => agent);
  const figures = sql.get<{ level: number; unprocessed: number; openFlags: number }>(
    `SELECT max((SELECT coalesce(max(_tier), -1) FROM ${BY_THREAD}),
         (SELECT coalesce(max(_tier), -1) FROM ${FLAGS})) level,
       (SELECT total(count) FROM ${BY_THREAD} AND +processed = 0) unprocessed,
       (SELECT total(count) FROM ${FLAGS} AND +resolved = 0) openFlags`,
    { name, level },
  );

  return {
    kind: "transport-sessions",
    id,
    agent: null,
    at: latest?.at ?? null,
    dateOnly: latest?.dateOnly ?? false,
    tier: Tier.options[figures?.level ?? -1] ?? "private",
    origins: originsOf(manifests),
    facets: [],
    caveats: [],
    name,
    status: firstOf(manifests, ({ fact }) => fact.status),
    purpose: firstOf(manifests, ({ fact }) => fact.purpose),
    participants: participants.filter((party) => party !== ALL && party !== UNKNOWN),
    threads,
    messages: threads.reduce((sum, thread) => sum + thread.messages, 0),
    unprocessed: figures?.unprocessed ?? 0,
    openFlags: figures?.openFlags ?? 0,
  };
}

function startOf(sql: Sql, session: string, thread: string, level: number): string {
  const [first] = firstOrLast(
    sql,
    "messages",
    "first",
    1,
    "thread = ? AND +session = ? AND +_tier <= ?",
    thread,
    session,
    level,
  );
  return first ? tieBreakOf(first) : "";
}
