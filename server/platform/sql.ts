import type { Statement } from "better-sqlite3";
import type { Sqlite } from "./sqlite";

export function quote(identifier: string): string {
  return `"${identifier.replaceAll('"', '""')}"`;
}

/** Quotes a text as an SQL string. */
export function literal(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

/**
 * A connection to one of Compositor's own databases, whose rows can be trusted to have their type.
 */
export interface Sql {
  all: <Row>(sql: string, ...params: unknown[]) => Row[];
  // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- the SQL decides it
  get: <Row>(sql: string, ...params: unknown[]) => Row | undefined;
  /** Like `all`, but returns each row as an array, which is faster. */
  rows: <Row extends unknown[]>(sql: string, ...params: unknown[]) => Row[];
  /** The first column of the first row. */
  // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- as above
  value: <Value>(sql: string, ...params: unknown[]) => Value | undefined;
  /** Returns the rowid of the last insert. */
  run: (sql: string, ...params: unknown[]) => number;
  /**
   * Runs work in a transaction. Use `immediate` if the work reads before it writes and another
   * connection also writes.
   */
  atomically: <T>(work: () => T, begin?: "deferred" | "immediate") => T;
  close: () => void;
}

const KEPT_STATEMENTS = 500;

/**
 * `onFailure` is called with each error before the caller sees it, and may throw a different one.
 */
export function sqlOn(db: Sqlite, onFailure: (error: unknown) => void = () => undefined): Sql {
  const shapes = {
    plain: new Map<string, Statement>(),
    raw: new Map<string, Statement>(),
    pluck: new Map<string, Statement>(),
  };

  function prepared<Row>(
    sql: string,
    shape: keyof typeof shapes = "plain",
  ): Statement<unknown[], Row> {
    const statements = shapes[shape];
    let statement = statements.get(sql);
    if (!statement) {
      if (statements.size > KEPT_STATEMENTS) statements.clear();
      statement = db.prepare(sql);
      statements.set(sql, shape === "plain" ? statement : statement[shape]());
    }
    // eslint-disable-next-line @typescript-eslint/consistent-type-assertions -- the SQL decides it
    return statement as Statement<unknown[], Row>;
  }

  function tried<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      onFailure(error);
      throw error;
    }
  }

  return {
    all: <Row>(sql: string, ...params: unknown[]) => tried(() => prepared<Row>(sql).all(...params)),
    // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- as above
    get: <Row>(sql: string, ...params: unknown[]) => tried(() => prepared<Row>(sql).get(...params)),
    rows: <Row>(sql: string, ...params: unknown[]) =>
      tried(() => prepared<Row>(sql, "raw").all(...params)),
    // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- as above
    value: <Value>(sql: string, ...params: unknown[]) =>
      tried(() => prepared<Value>(sql, "pluck").get(...params)),
    run: (sql, ...params) => tried(() => Number(prepared(sql).run(...params).lastInsertRowid)),
    atomically: (work, begin = "deferred") =>
      db.inTransaction ? work() : db.transaction(work)[begin](),
    close: () => db.close(),
  };
}

/** Parses JSON that Compositor itself stored, and so need not check again. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- the column decides it
export function stored<T>(json: string): T {
  // eslint-disable-next-line @typescript-eslint/consistent-type-assertions -- see above
  return JSON.parse(json) as T;
}
