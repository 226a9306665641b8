import { strictest } from "@/lib/model/tier";
import { timeFields } from "@/lib/time/moment";
import {
  type FactOf,
  factsAt,
  factsOfType,
  originsOf,
  type FactWithPart,
} from "@/server/index/facts";
import { idOf } from "@/server/index/id";
import type { StoredRecord } from "@/server/index/records";
import type { Sql } from "@/server/platform/sql";
import type { Derivation } from "./derivation";

export type FlagRow = FactWithPart<FactOf<"flag-row">>;

/**
 * Finds the message of each flag row with one source and text. The source is a bare filename that
 * many sessions may share, so the text is looked for in those files. A row with no message becomes
 * an unattributed flag. Returns the locations that lost or gained a row.
 */
export function attachFlags({ sql, replace, filled }: Derivation, groupKey: string): string[] {
  const previous = sql.all<{ location: string }>(
    "SELECT location FROM flag_messages WHERE flag = ?",
    groupKey,
  );
  if (previous.length > 0) sql.run("DELETE FROM flag_messages WHERE flag = ?", groupKey);
  const locations = candidates(sql, groupKey);
  // During first indexing the message may not have been read yet. See `postponeUnattachedFlags`.
  if (!filled && locations.length === 0) return previous.map(({ location }) => location);

  const rows = factsOfType("flag-row", factsAt(sql, groupKey));
  const attachments =
    locations.length === 0 ? [] : rows.map((_, place) => locations[place % locations.length] ?? "");
  attachments.forEach((location, place) =>
    sql.run("INSERT INTO flag_messages VALUES (?, ?, ?)", groupKey, place, location),
  );
  if (filled) replace("flags", groupKey, attachments.length > 0 ? [] : rows.map(unattributed));
  return [...previous.map(({ location }) => location), ...attachments];
}

/**
 * Queues the flags that have no message after first indexing, so that they show as unattributed.
 */
export function postponeUnattachedFlags(sql: Sql): void {
  sql.run(`
    INSERT OR IGNORE INTO postponed SELECT group_key FROM facts WHERE group_key BETWEEN 'flag:' AND 'flag;'
    AND NOT EXISTS (SELECT 1 FROM flag_messages WHERE flag = group_key)`);
}

export function flagRowsAt(sql: Sql, location: string): FlagRow[] {
  return sql
    .all<{ flag: string; place: number }>(
      "SELECT flag, place FROM flag_messages WHERE location = ? ORDER BY flag, place",
      location,
    )
    .flatMap(({ flag, place }) => factsOfType("flag-row", factsAt(sql, flag))[place] ?? []);
}

/** Returns the locations whose file has the flag's text, or else the only one with its filename. */
function candidates(sql: Sql, groupKey: string): string[] {
  const withText = sql.all<{ location: string }>(
    `SELECT location FROM mentions JOIN copies ON id = copy WHERE group_key = ? ORDER BY has_row DESC, session`,
    groupKey,
  );
  if (withText.length > 0) return withText.map(({ location }) => location);

  // Flag rows are made along with message rows, so a file without a row is the weaker candidate.
  const [first, second] = sql.all<{ location: string; has_row: number }>(
    "SELECT location, has_row FROM copies WHERE source = ? ORDER BY has_row DESC LIMIT 2",
    groupKey.slice(0, groupKey.lastIndexOf(":") + 1),
  );
  return first && first.has_row !== second?.has_row ? [first.location] : [];
}

export function unattributedId({ part, fact }: FlagRow): string {
  return idOf("flags", part.root, part.path, fact.key);
}

function unattributed(row: FlagRow): StoredRecord {
  const { source, text, resolved, resolvedAt, facets, caveats = [], tier } = row.fact;
  return {
    record: {
      kind: "flags",
      id: unattributedId(row),
      agent: null,
      ...timeFields(null),
      tier: strictest([tier]),
      origins: originsOf([row]),
      facets,
      caveats,
      text,
      source: source || null,
      resolved,
      resolvedAt,
      note: null,
      messageId: null,
      session: null,
    },
  };
}
