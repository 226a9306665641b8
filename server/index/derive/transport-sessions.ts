import { ALL, UNKNOWN } from "@/lib/agents/names";
import { tieBreakOf } from "@/lib/list/match";
import { Tier } from "@/lib/model/base";
import type { TransportSession } from "@/lib/model/kinds/transport-sessions";
import { factsAt, factsOfType, originsOf } from "@/server/index/facts";
import { sessionGroupKey } from "@/server/index/group-key";
import { idOf } from "@/server/index/id";
import { firstOrLast } from "@/server/index/select";
import type { Sql } from "@/server/platform/sql";
import { type Derivation, firstOf } from "./derivation";

const BY_THREAD = `"messages:count by session, thread, parentThread, processed" WHERE session = :name`;
const BY_AGENT = `"messages:count by session, agent" WHERE session = :name`;
const FLAGS = `"flags:count by session, resolved" WHERE session = :name`;

/**
 * Derives a session's record. Its figures cover all its messages and flags, so it gets the
 * strictest of their tiers. The figures come from the rollups, since one session can hold years of
 * messages.
 */
export function deriveTransportSession({ sql, replace }: Derivation, name: string): void {
  const id = idOf("transport-sessions", name);
  const manifests = factsOfType("manifest", factsAt(sql, sessionGroupKey(name)));
  const [latest] = firstOrLast(sql, "messages", "last", 1, "session = ?", name);
  if (!latest && manifests.length === 0) {
    replace("transport-sessions", id, []);
    return;
  }

  const threads = sql.all<TransportSession["threads"][number]>(
    `SELECT thread id, max(nullif(parentThread, thread)) parent, sum(count) messages
     FROM ${BY_THREAD} GROUP BY thread`,
    { name },
  );
  if (threads.length > 1) {
    const began = new Map(threads.map((thread) => [thread, startOf(sql, name, thread.id)]));
    threads.sort((a, b) => ((began.get(a) ?? "") < (began.get(b) ?? "") ? -1 : 1));
  }
  const participants = sql
    .all<{ agent: string }>(`SELECT DISTINCT agent FROM ${BY_AGENT} ORDER BY 1`, { name })
    .map(({ agent }) => agent);
  const figures = sql.get<{ level: number; unprocessed: number; openFlags: number }>(
    `SELECT max((SELECT coalesce(max(_tier), -1) FROM ${BY_THREAD}),
         (SELECT coalesce(max(_tier), -1) FROM ${FLAGS})) level,
       (SELECT total(count) FROM ${BY_THREAD} AND +processed = 0) unprocessed,
       (SELECT total(count) FROM ${FLAGS} AND +resolved = 0) openFlags`,
    { name },
  );

  const record: TransportSession = {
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
  replace("transport-sessions", id, [{ record }]);
}

function startOf(sql: Sql, session: string, thread: string): string {
  const [first] = firstOrLast(
    sql,
    "messages",
    "first",
    1,
    "thread = ? AND +session = ?",
    thread,
    session,
  );
  return first ? tieBreakOf(first) : "";
}
