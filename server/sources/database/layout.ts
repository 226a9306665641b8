import { Tier } from "@/lib/model/base";
import { levelOf, strictest } from "@/lib/model/tier";
import { hashOf } from "@/lib/text/hash";
import { quote } from "@/server/platform/sql";
import { keyInPlaceOfRowid, type Sqlite } from "@/server/platform/sqlite";
import { knowledgeTables } from "./knowledge-tables";
import { operationsTables } from "./operations-tables";
import type { Has, Mapping } from "./mapping";
import { transportTables } from "./transport-tables";
import { wisdomTables } from "./wisdom-tables";

const MAPPINGS = [...transportTables, ...operationsTables, ...knowledgeTables, ...wisdomTables];

/** The tables that are read to support others, with their required columns. */
const SUPPORTING = new Map([
  ["universal_facets", ["entity_type", "entity_id", "facet_type", "facet_value"]],
  ["entry_facets", ["entry_id", "facet_type", "facet_value"]],
  ["table_visibility", ["table_name", "default_visibility"]],
  ["schema_version", ["version"]],
]);
/** SQLite's own tables and the agent's search index, which are not reported as skipped. */
const INTERNAL = /^(fts|sqlite)_/;

/** One table of one database, ready to be read. */
export interface Table {
  name: string;
  mapping: Mapping;
  tier: Tier;
  /** The required columns that the table lacks. */
  lacks: string[];
  /**
   * `SELECT … FROM name t`, with `_rowid` if `hasRowids` is true. Queries say `_rowid_`, since
   * a table may have a column named `rowid`.
   */
  select: string;
  /** The names of what `select` selects. */
  columns: string[];
  /** An SQL expression that joins all selected columns into one text, for hashing. */
  rowText: string;
  /** A hash that changes when the columns or the tier do. */
  signature: number;
  /** Whether the table can be read by ranges of rowids. If not, each change reads all of it. */
  hasRowids: boolean;
  /** A condition for the rows that are likely to be updated. */
  open: string | null;
}

export interface Layout {
  tables: Table[];
  /** The reason why each other table or view is not read, by its name. */
  skipped: Map<string, string>;
  schemaVersion: number | null;
}

/**
 * Looks at which tables and columns there are, since the version number does not tell. No row looks
 * anything up in a table whose tier is above `shares`.
 */
export function readLayout(db: Sqlite, shares: Tier = "private"): Layout {
  const found = db
    .prepare<[], { name: string; type: string }>(
      "SELECT lower(name) name, type FROM sqlite_schema WHERE type IN ('table', 'view') ORDER BY name",
    )
    .all();
  const columns = db.prepare<[string], string>("SELECT lower(name) FROM pragma_table_xinfo(?)");
  const known = new Map<string, string[]>();
  const has: Has = (table, ...names) => {
    const present = known.get(table) ?? columns.pluck().all(table);
    known.set(table, present);
    return present.length > 0 && names.every((name) => present.includes(name));
  };
  const tiers = declaredTiers(db, has);
  const tierOf = (table: string): Tier => tiers.get(table) ?? "private";
  const hasShared: Has = (table, ...names) =>
    levelOf(tierOf(table)) <= levelOf(shares) && has(table, ...names);

  const tables = MAPPINGS.flatMap((mapping) =>
    found
      .filter(({ name, type }) => type === "table" && mapping.names.includes(name))
      .map(({ name }): Table => {
        const isWithoutRowid = keyInPlaceOfRowid(db, name).length > 0;
        const hasRowids = !isWithoutRowid && hasExactRowids(db, name);
        const id = has(name, "id") ? "t.id" : isWithoutRowid ? null : "t._rowid_";
        const selected = [
          "t.*",
          ...(hasRowids ? ["t._rowid_ _rowid"] : []),
          ...(id === null ? [] : facetLookup(name, id, hasShared)),
          ...(mapping.lookups?.(hasShared) ?? []),
        ];
        const { open } = mapping;
        const lacks = mapping.needs.filter((column) => !has(name, column));
        const select = `SELECT ${selected.join(", ")} FROM ${quote(name)} t`;
        const given = lacks.length > 0 ? [] : db.prepare(`SELECT * FROM (${select})`).columns();
        const selection = given.map((column) => column.name);
        const tier = tierOf(name);
        return {
          name,
          mapping,
          tier,
          lacks,
          select,
          columns: selection.map((column) => column.toLowerCase()),
          rowText: `concat_ws(',', ${selection.map((column) => `quote(${quote(column)})`).join()})`,
          signature: hashOf([tier, select, selection].join()),
          hasRowids,
          open: open && has(name, open.column) ? `t.${open.column} = ${open.is}` : null,
        };
      }),
  );

  const version = hasSupporting("schema_version", has)
    ? db
        .prepare("SELECT max(version + 0) FROM schema_version WHERE trim(version) GLOB '[0-9]*'")
        .pluck()
        .get()
    : null;
  const skipped = new Map<string, string>();
  for (const { name, type } of found) {
    if (INTERNAL.test(name) || tables.some((table) => table.name === name)) continue;
    const lacks = SUPPORTING.get(name)?.filter((column) => !has(name, column));
    if (!lacks)
      skipped.set(
        name,
        type === "view" ? "A view, which is not read" : "Not a table that is shown",
      );
    else if (lacks.length > 0) skipped.set(name, `It has no column ${lacks.join(" or ")}`);
  }
  return { tables, skipped, schemaVersion: typeof version === "number" ? version : null };
}

/** Whether the database has a supporting table, with all of its required columns. */
function hasSupporting(table: string, has: Has): boolean {
  return has(table, ...(SUPPORTING.get(table) ?? []));
}

/** Whether every rowid fits a JavaScript number. A time in nanoseconds, used as an id, does not. */
function hasExactRowids(db: Sqlite, table: string): boolean {
  const most = Number.MAX_SAFE_INTEGER;
  const rowsWhere = `SELECT 1 FROM ${quote(table)} WHERE`;
  const beyond = `${rowsWhere} _rowid_ >= ${most} UNION ALL ${rowsWhere} _rowid_ <= -${most}`;
  return db.prepare(beyond).get() === undefined;
}

/**
 * Reads each table's tier from `table_visibility`. An unknown tier counts as private, and a table
 * that is listed twice gets the stricter tier. Callers treat an unlisted table as private.
 */
export function declaredTiers(db: Sqlite, has: Has): Map<string, Tier> {
  if (!hasSupporting("table_visibility", has)) return new Map();
  const rows = db
    .prepare<[], { name: string; tier: unknown }>(
      "SELECT lower(table_name) name, lower(trim(default_visibility)) tier FROM table_visibility",
    )
    .all();
  const tiers = new Map<string, Tier>();
  for (const { name, tier } of rows) {
    tiers.set(name, strictest([tiers.get(name), Tier.catch("private").parse(tier)]));
  }
  return tiers;
}

function facetLookup(table: string, id: string, has: Has): string[] {
  const from = [];
  if (hasSupporting("universal_facets", has)) {
    from.push(`universal_facets WHERE entity_type = '${table}' AND entity_id = ${id}`);
  }
  if (table === "memory_entries" && hasSupporting("entry_facets", has)) {
    from.push(`entry_facets WHERE entry_id = ${id}`);
  }
  const facets = from.map((each) => `SELECT facet_type || ':' || facet_value facet FROM ${each}`);
  const all = `(SELECT group_concat(facet, char(10)) FROM (${facets.join(" UNION ALL ")})) _facets`;
  return from.length > 0 ? [all] : [];
}
