import type { Aliases } from "@/lib/agents/names";
import { hasFactsUnder, partIdOf } from "@/server/index/facts";
import { flagSource, locationsNamed } from "@/server/index/group-key";
import type { StoredRecord, InsertAll } from "@/server/index/records";
import type { Sql } from "@/server/platform/sql";
import type { BulkMessage, Part } from "@/server/sources/batch";
import { type CompactEntry, compactEntryOf, type SourceTables } from "./records";
import { MESSAGE_TABLES, TABLE_OF } from "./store";

/**
 * Messages of one table, to be loaded in bulk. Those that cannot be compact are added to `refused`.
 */
export interface Load {
  part: Part;
  messages: BulkMessage[];
  refused: BulkMessage[];
}

export interface Loader {
  sql: Sql;
  aliases: Aliases;
  insertAll: InsertAll;
  isOverlaid: (entry: StoredRecord) => boolean;
}

interface Candidate {
  load: Load;
  tables: SourceTables;
  given: BulkMessage;
  at: string;
}

/** The records of this many messages are held in memory at once. */
const CHUNK = 250;

/**
 * Finds a message that might merge with a candidate, or that has its filename in the same folder.
 */
const HAS_CONFLICT = `
  SELECT 1 FROM copies WHERE fingerprint = ? OR name = ?
  UNION ALL SELECT 1 FROM messages WHERE _group = ? OR id = ?
  UNION ALL SELECT 1 FROM messages WHERE _part IN (SELECT id FROM ${MESSAGE_TABLES}) AND filename = ?`;

/** Runs each step for the whole chunk before the next step, which is about twice as fast. */
function loadChunk(
  { sql, aliases, insertAll, isOverlaid }: Loader,
  candidates: Candidate[],
): CompactEntry[] {
  const seen = new Set<string>();

  function standsAlone(
    { record: { id, filename }, group, claims, flags }: CompactEntry,
    root: string,
  ): boolean {
    const locations = locationsNamed(root, filename);
    const isFirstOfChunk = !seen.has(id) && !seen.has(group) && !seen.has(locations);
    seen.add(id).add(group).add(locations);
    return (
      isFirstOfChunk &&
      !claims.some(isOverlaid) &&
      !flags.some(isOverlaid) &&
      !hasFactsUnder(sql, locations, flagSource(root, filename)) &&
      sql.value(HAS_CONFLICT, group, id, group, id, root, filename) === undefined
    );
  }

  const entries = candidates.map(({ given, tables }) => compactEntryOf(given, tables, aliases));
  const accepted: CompactEntry[] = [];
  candidates.forEach(({ load, given }, place) => {
    const entry = entries[place];
    if (entry && standsAlone(entry, load.part.root)) accepted.push(entry);
    else load.refused.push(given);
  });

  const numbers = insertAll(
    "messages",
    accepted,
    accepted.map(({ group }) => group),
  );
  for (const kind of ["claims", "flags"] as const) {
    const children = accepted.flatMap((message): StoredRecord[] => message[kind]);
    const groups = accepted.flatMap((message, place) =>
      message[kind].map(() => numbers[place] ?? 0),
    );
    insertAll(kind, children, groups);
  }
  return accepted;
}

/** Writes messages as compact ones, and returns their sessions. */
export function loadInBulk(loader: Loader, loads: Load[]): Set<string> {
  const candidates = loads.flatMap((load): Candidate[] => {
    const [messages, claims, flags] = Object.values(TABLE_OF).map((table) =>
      partIdOf(loader.sql, { ...load.part, table }),
    );
    const tables = { part: load.part, partIds: { messages, claims, flags } };
    return load.messages.map((given) => ({
      load,
      tables,
      given,
      at: given.fact.envelope.at ?? "",
    }));
  });
  // Sort by time, since the tables are stored in that order.
  candidates.sort((a, b) => (a.at < b.at ? -1 : Number(a.at > b.at)));
  const sessions = new Set<string>();
  for (let start = 0; start < candidates.length; start += CHUNK) {
    for (const { record } of loadChunk(loader, candidates.slice(start, start + CHUNK)))
      sessions.add(record.session);
  }
  return sessions;
}
