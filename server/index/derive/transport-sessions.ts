import { Tier } from "@/lib/model/base";
import type { TransportSession } from "@/lib/model/transport";
import { ALL, UNKNOWN } from "@/lib/names";
import { sessionAnchor } from "@/server/index/anchor";
import { factsAt, only, originsOf } from "@/server/index/facts";
import { idOf } from "@/server/index/id";
import { count, select } from "@/server/index/select";
import { type Derivation, firstOf } from "./derivation";

/** A session's figures take in all its messages and flags, so it has the tier of the most closed. */
export function deriveTransportSession({ sql, replace }: Derivation, name: string): void {
  const id = idOf("transport-sessions", name);
  const manifests = only("manifest", factsAt(sql, sessionAnchor(name)));
  const [latest] = select(sql, "messages", "WHERE session = ? ORDER BY _tie DESC LIMIT 1", name);
  if (!latest && manifests.length === 0) {
    replace("transport-sessions", id, []);
    return;
  }

  const threads = sql.all<TransportSession["threads"][number]>(
    `SELECT thread id, max(nullif(parentThread, thread)) parent, count(*) messages
     FROM messages WHERE session = ? GROUP BY thread ORDER BY min(_tie)`,
    name,
  );
  const participants = sql
    .all<{ value: string }>(
      `SELECT "from" value FROM messages WHERE session = :name
       UNION SELECT value FROM messages, json_each(_record, '$.to') WHERE session = :name`,
      { name },
    )
    .map(({ value }) => value);
  const level = sql.get<{ level: number | null }>(
    `SELECT max(_tier) level FROM (
       SELECT _tier FROM messages WHERE session = :name UNION SELECT _tier FROM flags WHERE session = :name
     )`,
    { name },
  )?.level;

  const record: TransportSession = {
    kind: "transport-sessions",
    id,
    agent: null,
    at: latest?.at ?? null,
    dateOnly: latest?.dateOnly ?? false,
    tier: Tier.options[level ?? -1] ?? "private",
    origins: originsOf(manifests),
    facets: [],
    caveats: [],
    name,
    status: firstOf(manifests, ({ fact }) => fact.status),
    purpose: firstOf(manifests, ({ fact }) => fact.purpose),
    participants: participants.filter((party) => party !== ALL && party !== UNKNOWN),
    threads,
    messages: threads.reduce((sum, thread) => sum + thread.messages, 0),
    unprocessed: count(sql, "messages", "WHERE session = ? AND +processed = 0", name),
    openFlags: count(sql, "flags", "WHERE session = ? AND +resolved = 0", name),
  };
  replace("transport-sessions", id, [{ record }]);
}
