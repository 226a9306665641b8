import type { Tier } from "@/lib/model/base";
import { levelOf } from "@/lib/model/tier";
import { maskCell } from "@/server/platform/secrets/mask";
import { literal, quote } from "@/server/platform/sql";
import type { Sqlite } from "@/server/platform/sqlite";
import { declaredTiers } from "@/server/sources/database/layout";

/** The strictest tier that each profile includes. */
export const PROFILES = {
  seed: "public",
  release: "shared",
  licensed: "commercial",
  full: "private",
} as const satisfies Record<string, Tier>;
export type ExportProfile = keyof typeof PROFILES;

/**
 * The columns that every profile but `full` blanks, each with the condition for its rows. A facet's
 * `keyword_hits` are included because they are words from a message's subject.
 */
const BLANKED: Record<string, Record<string, string>> = {
  transport_messages: { subject: "1", body: "1", payload: "1", content: "1" },
  universal_facets: { keyword_hits: "entity_type = 'transport_messages'" },
};

export interface TablePlan {
  name: string;
  tier: Tier;
  /** Why the table is left out, or null if it is exported. */
  omitted: string | null;
  rows: number;
  /** How many of those rows hold a secret, which is masked. */
  masked: number;
  /** The condition for the rows that are exported. */
  where: string;
  /** Each column that is copied, with the expression that fills it. */
  columns: [name: string, value: string][];
  blanked: string[];
  /** Generated columns that must come out blank. They cannot be filled, only checked. */
  guarded: string[];
}

interface Listed {
  name: string;
  type: string;
  /** 1 for a table without rowids. */
  wr: number;
}

interface Column {
  name: string;
  notnull: number;
}

/**
 * Adds the SQL function `masked(column, value)`. It returns null if there is no secret, so that
 * SQLite copies the original value with its exact type.
 */
export function addMasking(db: Sqlite): void {
  db.function("masked", { deterministic: true }, (column: string, value: unknown) => {
    const masked = maskCell(column, value);
    return masked === value ? null : masked;
  });
}

/** Plans, for each table, which rows and columns an export with this profile includes. */
export function planExport(db: Sqlite, profile: ExportProfile): TablePlan[] {
  addMasking(db);
  // Unlike `table_xinfo`, this leaves out generated columns, which cannot be inserted.
  const described = db.prepare<[string], Column>("SELECT * FROM pragma_table_info(?)");
  const generated = db.prepare<[string], Column>(
    "SELECT * FROM pragma_table_xinfo(?) WHERE hidden > 1",
  );
  const tiers = declaredTiers(db, (table, ...names) =>
    names.every((name) => described.all(table).some((each) => each.name.toLowerCase() === name)),
  );
  const tierOf = (table: string): Tier => tiers.get(table.toLowerCase()) ?? "private";
  const omission = ({ name, type }: Listed): string | null => {
    if (type !== "table" || /^fts_/i.test(name)) return "a search or virtual table";
    return levelOf(tierOf(name)) > levelOf(PROFILES[profile]) ? "above this profile" : null;
  };

  const tables = db
    .prepare<[], Listed>(
      `SELECT name, type, wr FROM pragma_table_list
       WHERE schema = 'main' AND type <> 'view' AND name NOT GLOB 'sqlite_*' ORDER BY name`,
    )
    .all();
  const kept = tables.filter((table) => !omission(table)).map(({ name }) => name.toLowerCase());

  return tables.map((table) => {
    const { name } = table;
    const omitted = omission(table);
    const own = omitted ? [] : described.all(name);
    const blanks = new Map(
      Object.entries(profile === "full" ? {} : (BLANKED[name.toLowerCase()] ?? {})),
    );
    const where = profile === "full" ? "1" : rowsAboutKept(name.toLowerCase(), own, kept);
    const copied = own.map(({ name: column, notnull }) => {
      const when = blanks.get(column.toLowerCase());
      const value = when
        ? `iif(${when}, ${notnull ? "''" : "NULL"}, ${quote(column)})`
        : quote(column);
      return { column, value, mask: `masked(${literal(column)}, ${value})` };
    });
    const columns = copied.map(({ column, value, mask }): [string, string] => [
      quote(column),
      `coalesce(${mask}, ${value})`,
    ]);
    const anyMasked = copied.map(({ mask }) => `${mask} IS NOT NULL`).join(" OR ");
    const blankedAmong = (some: Column[]): string[] =>
      some.map((column) => column.name).filter((each) => blanks.has(each.toLowerCase()));
    const counting = `SELECT count(*) FROM ${quote(name)} WHERE ${where}`;
    return {
      name,
      tier: tierOf(name),
      omitted,
      rows: omitted ? 0 : Number(db.prepare(counting).pluck().get()),
      masked: omitted ? 0 : Number(db.prepare(`${counting} AND (${anyMasked})`).pluck().get()),
      where,
      // Keep the rowids, since facets refer to rows by rowid in a table that has no `id`.
      columns: table.wr ? columns : [["_rowid_", "_rowid_"], ...columns],
      blanked: blankedAmong(own),
      guarded: omitted ? [] : blankedAmong(generated.all(name)),
    };
  });
}

/** Returns the condition that drops rows which describe a table that is not exported. */
function rowsAboutKept(table: string, columns: Column[], kept: string[]): string {
  const names = kept.map(literal).join();
  const has = (name: string): boolean => columns.some((each) => each.name.toLowerCase() === name);
  if (table === "entry_facets") return kept.includes("memory_entries") ? "1" : "0";
  if (table === "table_visibility") return `lower(table_name) IN (${names})`;
  if (table !== "universal_facets") return "1";
  return has("entity_type") ? `lower(entity_type) IN (${names})` : "0";
}
