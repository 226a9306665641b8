import type { Statement } from "better-sqlite3";
import type { Sqlite } from "./sqlite";

export function quote(identifier: string): string {
  return `"${identifier.replaceAll('"', '""')}"`;
}

/** A connection to one of Compositor's own files, whose rows have the shapes that we gave them. */
export interface Sql {
  all: <Row>(sql: string, ...params: unknown[]) => Row[];
  // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- the SQL decides it
  get: <Row>(sql: string, ...params: unknown[]) => Row | undefined;
  /** Returns the rowid of the last insert. */
  run: (sql: string, ...params: unknown[]) => number;
  atomically: <T>(work: () => T) => T;
  close: () => void;
}

const KEPT_STATEMENTS = 500;

export function sqlOn(db: Sqlite): Sql {
  const statements = new Map<string, Statement>();

  function prepared<Row>(sql: string): Statement<unknown[], Row> {
    if (statements.size > KEPT_STATEMENTS) statements.clear();
    const statement = statements.get(sql) ?? db.prepare(sql);
    statements.set(sql, statement);
    // eslint-disable-next-line @typescript-eslint/consistent-type-assertions -- the SQL decides it
    return statement as Statement<unknown[], Row>;
  }

  return {
    all: <Row>(sql: string, ...params: unknown[]) => prepared<Row>(sql).all(...params),
    // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- as above
    get: <Row>(sql: string, ...params: unknown[]) => prepared<Row>(sql).get(...params),
    run: (sql, ...params) => Number(prepared(sql).run(...params).lastInsertRowid),
    atomically: (work) => (db.inTransaction ? work() : db.transaction(work)()),
    close: () => db.close(),
  };
}

/** Parses JSON that Compositor itself stored, and so need not check again. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- the column decides it
export function stored<T>(json: string): T {
  // eslint-disable-next-line @typescript-eslint/consistent-type-assertions -- see above
  return JSON.parse(json) as T;
}
