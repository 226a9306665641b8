import { guardedFieldsOf } from "@/lib/model/catalogue";
import { type Kind, KINDS, type MeshRecord } from "@/lib/model/record";
import { type Audience, levelOf } from "@/lib/model/tier";
import { indexedColumnsOf, isList } from "@/server/index/columns";
import { rollupsOf } from "@/server/index/rollups";
import { cellOf, storedColumnsOf } from "@/server/index/row";
import { tablesOf } from "@/server/index/schema";
import { literal, quote, type Sql, sqlOn, stored } from "@/server/platform/sql";
import { openSqlite } from "@/server/platform/sqlite";

/** The index as one audience sees it. */
export interface Reader extends Sql {
  /** Confines an FTS5 expression to the text that this audience may read. */
  confine: (expression: string) => string;
  /**
   * Whether the reader sees every tier. The search tables have no tiers, so only such a reader may
   * count or rank by them alone.
   */
  seesAll: boolean;
}

const OPEN = levelOf("shared");
/** A small cache is enough, since each commit empties it. Every thread has readers of its own. */
const CACHE_KIB = 2048;

/**
 * Opens the index for one audience. This is the only place where tiers are enforced: for the open
 * audience, temporary views shadow the tables under the same names, so no query has to filter by
 * tier.
 */
export function openReader(
  file: string,
  audience: Audience,
  onFailure?: (error: unknown) => void,
): Reader {
  const db = openSqlite(file, { readonly: true, fileMustExist: true });
  db.pragma(`cache_size = -${CACHE_KIB}`);
  if (audience === "full") {
    db.exec(withoutPartialSessions());
    return { ...sqlOn(db, onFailure), confine: (expression) => expression, seesAll: true };
  }

  db.function("redact", { deterministic: true }, (json: string) => {
    const record = stored<MeshRecord>(json);
    return JSON.stringify({ ...record, ...guardedFieldsOf(record.kind) });
  });
  db.exec(`
    ${KINDS.map(viewsOf).join("\n")}
    CREATE TEMP VIEW originals AS
      SELECT kind, id, redact(record) record, NULL body FROM main.originals WHERE tier <= ${OPEN};
    CREATE TEMP VIEW changes AS
      SELECT seq, kind,
        iif(before_tier <= ${OPEN}, redact(before), NULL) before,
        iif(after_tier <= ${OPEN}, redact(after), NULL) after
      FROM main.changes WHERE before_tier <= ${OPEN} OR after_tier <= ${OPEN};`);
  return {
    ...sqlOn(db, onFailure),
    confine: (expression) => `{open_title open} : (${expression})`,
    seesAll: false,
  };
}

/** Hides the records that stand in for partly open sessions. See derive/transport-sessions.ts. */
function withoutPartialSessions(): string {
  const { records, tags } = tablesOf("transport-sessions");
  const rollups = rollupsOf("transport-sessions").filter(({ columns }) =>
    columns.includes("partial"),
  );
  const views = [records, ...rollups.map(({ table }) => table)].map(
    (table) => `CREATE TEMP VIEW ${table} AS SELECT * FROM main.${table} WHERE partial IS NULL;`,
  );
  return `${views.join("\n")}
    CREATE TEMP VIEW ${tags} AS SELECT t.* FROM main.${tags} t CROSS JOIN ${records} ON _n = n;
    CREATE TEMP VIEW changes AS SELECT * FROM main.changes
      WHERE kind != 'transport-sessions' OR coalesce(after, before) ->> 'partial' IS NULL;`;
}

function viewsOf(kind: Kind): string {
  const { records, tags } = tablesOf(kind);
  const standIns = guardedFieldsOf(kind);
  const guarded = Object.keys(standIns);
  function shown(name: string): string {
    const tellsOf = indexedColumnsOf(kind).get(name)?.tellsOf;
    if (tellsOf !== undefined && guarded.includes(tellsOf)) return `0 ${quote(name)}`;
    if (!guarded.includes(name)) return quote(name);
    const standIn = cellOf(standIns[name], "object");
    return `${standIn === null ? "NULL" : literal(String(standIn))} ${quote(name)}`;
  }
  const columns = storedColumnsOf(kind).map(({ name }) => shown(name));
  const exact = `json_remove(_exact, '$.${guarded.join("', '$.")}')`;
  const rollups = rollupsOf(kind).map(({ table, columns: names }) => {
    const hidden = names.some((name) => guarded.includes(name) && isList(kind, name));
    return `
      CREATE TEMP VIEW ${table} AS SELECT ${names.map(shown).join()}, _tier, count
      FROM main.${table} WHERE ${hidden ? "0" : `_tier <= ${OPEN}`};`;
  });
  return `
    ${rollups.join("\n")}
    CREATE TEMP VIEW ${records} AS
      SELECT _n, _group, _tier, _part, _others, _tie, ${columns.join()}, ${exact} _exact, NULL _body
      FROM main.${records} WHERE _tier <= ${OPEN};
    CREATE TEMP VIEW ${tags} AS
      SELECT t.* FROM main.${tags} t JOIN main.${records} r ON r._n = t.n
      WHERE r._tier <= ${OPEN} AND t.name NOT IN ('${guarded.join("', '")}');`;
}
