import type { Aliases } from "@/lib/agents/names";
import { hasFactsUnder, partIdOf } from "@/server/index/facts";
import { flagSource, locationsNamed } from "@/server/index/group-key";
import type { AddCompact, StoredRecord } from "@/server/index/records";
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
  addCompact: AddCompact;
  isOverlaid: (entry: StoredRecord) => boolean;
}

interface Candidate {
  load: Load;
  tables: SourceTables;
  given: BulkMessage;
  at: string;
}

/**
 * Finds a message that might merge with a candidate, or that has its filename in the same folder.
 */
const HAS_CONFLICT = `
  SELECT 1 FROM copies WHERE fingerprint = ? OR name = ?
  UNION ALL SELECT 1 FROM messages WHERE _group = ? OR id = ?
  UNION ALL SELECT 1 FROM messages WHERE _part IN (SELECT id FROM ${MESSAGE_TABLES}) AND filename = ?`;

function standsAlone({ sql, isOverlaid }: Loader, entry: CompactEntry, root: string): boolean {
  const { record, group, claims, flags } = entry;
  const { id, filename } = record;
  return (
    !claims.some(isOverlaid) &&
    !flags.some(isOverlaid) &&
    !hasFactsUnder(sql, locationsNamed(root, filename), flagSource(root, filename)) &&
    sql.value(HAS_CONFLICT, group, id, group, id, root, filename) === undefined
  );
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
  for (const { load, tables, given } of candidates) {
    const entry = compactEntryOf(given, tables, loader.aliases);
    if (entry && standsAlone(loader, entry, load.part.root)) {
      const n = loader.addCompact(entry, entry.group);
      for (const child of [...entry.claims, ...entry.flags]) loader.addCompact(child, n);
      sessions.add(entry.record.session);
    } else load.refused.push(given);
  }
  return sessions;
}
