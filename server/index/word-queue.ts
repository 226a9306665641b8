import type { Kind } from "@/lib/model/record";
import type { Sql } from "@/server/platform/sql";
import { tablesOf } from "./schema";

export interface WordQueue {
  remove: (kind: Kind, n: number) => void;
  add: (kind: Kind, n: number, words: (string | null)[]) => void;
  /** Call it before the transaction ends. */
  flush: () => void;
}

/**
 * Buffers writes to the search tables. FTS5 writes a segment whenever rowids stop rising or another
 * statement intervenes, so writing them all in order at the end is several times faster.
 */
export function wordQueue(sql: Sql): WordQueue {
  const queues = new Map<Kind, { removed: Set<number>; added: Map<number, (string | null)[]> }>();

  function queueOf(kind: Kind): NonNullable<ReturnType<typeof queues.get>> {
    const queue = queues.get(kind) ?? { removed: new Set(), added: new Map() };
    queues.set(kind, queue);
    return queue;
  }

  return {
    remove(kind, n) {
      const { added, removed } = queueOf(kind);
      if (!added.delete(n)) removed.add(n);
    },
    add: (kind, n, words) => void queueOf(kind).added.set(n, words),
    flush() {
      for (const [kind, { removed, added }] of queues) {
        const { words } = tablesOf(kind);
        const remove = `DELETE FROM ${words} WHERE rowid = ?`;
        const add = `INSERT INTO ${words} (rowid, open_title, open, guarded_title, guarded)
          VALUES (CAST(? AS INTEGER), ?, ?, ?, ?)`;
        for (const n of [...removed].sort((a, b) => a - b)) sql.run(remove, BigInt(n));
        for (const [n, texts] of [...added].sort((a, b) => a[0] - b[0])) sql.run(add, n, ...texts);
      }
      queues.clear();
    },
  };
}
