import type { Kind } from "@/lib/model/record";
import { sumOf } from "@/lib/statistics/rate";
import type { Sql } from "@/server/platform/sql";
import { tablesOf } from "./schema";

/** With more characters waiting than this, the queue is written at once to bound memory. */
const MOST_QUEUED = 8_000_000;

type Words = (string | null)[];

export interface WordQueue {
  remove: (kind: Kind, n: number) => void;
  add: (kind: Kind, n: number, words: Words) => void;
  /** Call it before the transaction ends. */
  flush: () => void;
}

interface Queued {
  removed: Set<number>;
  added: Map<number, Words>;
}

/**
 * Buffers writes to the search tables. FTS5 writes a segment whenever rowids stop rising or another
 * statement intervenes, so writing them all in order at the end is several times faster.
 */
export function wordQueue(sql: Sql): WordQueue {
  const queues = new Map<Kind, Queued>();
  let length = 0;

  function queueOf(kind: Kind): Queued {
    const queue = queues.get(kind) ?? { removed: new Set(), added: new Map() };
    queues.set(kind, queue);
    return queue;
  }

  function flush(): void {
    for (const [kind, { removed, added }] of queues) {
      const { words } = tablesOf(kind);
      const remove = `DELETE FROM ${words} WHERE rowid = ?`;
      const add = `INSERT INTO ${words} (rowid, open_title, open, guarded_title, guarded)
        VALUES (CAST(? AS INTEGER), ?, ?, ?, ?)`;
      for (const n of [...removed].sort((a, b) => a - b)) sql.run(remove, BigInt(n));
      for (const [n, texts] of [...added].sort((a, b) => a[0] - b[0])) sql.run(add, n, ...texts);
    }
    queues.clear();
    length = 0;
  }

  return {
    remove(kind, n) {
      const { added, removed } = queueOf(kind);
      if (!added.delete(n)) removed.add(n);
    },
    add(kind, n, words) {
      queueOf(kind).added.set(n, words);
      length += sumOf(words, (text) => text?.length ?? 0);
      if (length > MOST_QUEUED) flush();
    },
    flush,
  };
}
