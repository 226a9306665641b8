import { randomUUID } from "node:crypto";
import type { Tier } from "@/lib/model/base";
import { factStoreOn, storeBatch } from "@/server/index/facts";
import { prepareIndex } from "@/server/index/file";
import { sqlOn, stored } from "@/server/platform/sql";
import { openSqlite } from "@/server/platform/sqlite";
import type { ChangeBatch, Fact, FactStore, Part } from "@/server/sources/batch";
import { asShared, mayNamePart } from "./sharing";

/** `unsent.key` is a fact's key as JSON, or JSON null to announce the part itself. */
const TABLES = `
  CREATE TABLE IF NOT EXISTS unsent (
    n INTEGER PRIMARY KEY AUTOINCREMENT, part TEXT NOT NULL, key TEXT NOT NULL, UNIQUE (part, key)
  );
  CREATE TABLE IF NOT EXISTS progress (id INTEGER PRIMARY KEY, progress TEXT NOT NULL);`;

const MOST_ROWS = 1000;
/** About how many bytes of JSON a change batch takes, besides its part and its facts. */
const BATCH_OVERHEAD = 60;

/** How far publishing has got. It changes in the same transaction as `unsent`. */
export interface PublishProgress {
  /** The random id of this fact store, sent in every fact batch. */
  ledger: string;
  /** The number of the last fact batch begun, and of the last that the stream confirmed. */
  number: number;
  confirmed: number;
  /** Where the latest snapshot begins in the stream. Null until its first batch is there. */
  openedAt: number | null;
  /** Whether every fact has been added to `unsent` for the latest snapshot. */
  marked: boolean;
  /** The snapshot is complete once `unsent` has no row with `n` up to this. */
  snapshotUpTo: number | null;
  /** The size of the latest snapshot. Null while it is under way. */
  snapshotBytes: number | null;
  /** The bytes published since the latest snapshot began. */
  sentBytes: number;
}

/** The progress of a snapshot of which nothing has been published yet. */
export const NEW_SNAPSHOT = {
  openedAt: null,
  snapshotUpTo: null,
  snapshotBytes: null,
  sentBytes: 0,
};

export interface UnsentFacts {
  batches: ChangeBatch[];
  upTo: number;
}

/**
 * A collector's fact store, with a queue of the facts that are not yet published. The queue holds
 * each key once, so it stays bounded however long the host is cut off.
 */
export interface CollectorStore {
  factStore: FactStore;
  /** Stores batches, and returns whether they changed anything that must be published. */
  apply: (batches: ChangeBatch[]) => boolean;
  /** Returns the oldest unsent facts, up to `limit` bytes. A single fact may exceed the limit. */
  oldestUnsent: (limit: number) => UnsentFacts | null;
  /** Returns the lowest and highest `n` in `unsent`. */
  waiting: () => { first: number | null; last: number | null };
  /**
   * Returns a function that queues one more slice of all facts, and returns true when done.
   */
  queueEverything: () => () => boolean;
  progress: () => PublishProgress;
  /** Saves progress, and removes the rows of `unsent` up to `sentUpTo`. */
  advance: (change: Partial<PublishProgress>, sentUpTo?: number) => void;
  close: () => void;
}

function nameOf({ root, folder, owner, path, table }: Part): string {
  return JSON.stringify({ root, folder, owner, path, table });
}

/** Opens the fact store. If `shares` or `settings` have changed, it starts empty with a new id. */
export function openStore(file: string, shares: Tier, settings: unknown): CollectorStore {
  prepareIndex(file, [shares, settings]);
  const db = openSqlite(file, { fileMustExist: true });
  // If a power cut lost a batch's number, the number would be reused and JetStream would drop the
  // new batch as a duplicate.
  db.pragma("synchronous = FULL");
  db.exec(TABLES);
  const sql = sqlOn(db);
  const factStore = factStoreOn(sql);
  const ledger = randomUUID();
  const fresh: PublishProgress = { ledger, number: 0, confirmed: 0, marked: true, ...NEW_SNAPSHOT };
  sql.run("INSERT OR IGNORE INTO progress VALUES (1, ?)", JSON.stringify(fresh));
  let progress = stored<PublishProgress>(sql.value("SELECT progress FROM progress") ?? "");

  function sharedFact(part: Part, key: string): Fact | null {
    const fact = factStore.factOf(part, key);
    return fact && asShared(fact, shares);
  }

  /**
   * Queues keys. A key that changes while it is being published gets a higher `n`, and is sent
   * again.
   */
  function queue(part: Part, keys: string[]): void {
    const name = nameOf(part);
    const named = keys.length === 0 && mayNamePart(part, shares) ? [null] : keys;
    for (const key of named)
      sql.run("INSERT OR REPLACE INTO unsent (part, key) VALUES (?, ?)", name, JSON.stringify(key));
  }

  /** Leaves out the keys of facts that may not leave the host, since keys contain agents' text. */
  const sharedKeys = (part: Part, keys: string[]): string[] =>
    shares === "private" ? keys : keys.filter((key) => sharedFact(part, key));

  function applyOne(batch: ChangeBatch): boolean {
    const { part, upserts, removals, stamp, gone } = batch;
    const known = factStore.find(part);
    const keys = [...removals, ...upserts.map(({ key }) => key)];
    const changed = keys.length > 0 || (known === null) !== Boolean(gone);
    if (!changed && (!known || (stamp ?? known.stamp) === known.stamp)) return false;
    const before = sharedKeys(part, keys);
    storeBatch(sql, batch, new Map(), new Date());
    if (changed) queue(part, [...new Set([...before, ...sharedKeys(part, keys)])]);
    return changed;
  }

  /** Starts a part's batch. The part counts as gone if it now belongs to another agent. */
  function emptyBatch(part: Part): ChangeBatch {
    const known = factStore.find(part);
    const batch = { part, upserts: [], removals: [] };
    if (known?.owner !== part.owner) return { ...batch, gone: true };
    return known.readAt === null ? { ...batch, failed: true } : batch;
  }

  function oldestUnsent(limit: number): UnsentFacts | null {
    const rows = sql.all<{ n: number; part: string; key: string }>(
      `SELECT n, part, key FROM unsent ORDER BY n LIMIT ${MOST_ROWS}`,
    );
    const batches = new Map<string, ChangeBatch>();
    let size = 0;
    let upTo = 0;
    for (const row of rows) {
      const batch = batches.get(row.part) ?? emptyBatch(stored<Part>(row.part));
      const key = batch.gone ? null : stored<string | null>(row.key);
      const fact = key === null ? null : sharedFact(batch.part, key);
      size += batches.has(row.part) ? 1 : Buffer.byteLength(row.part) + BATCH_OVERHEAD;
      size += Buffer.byteLength(JSON.stringify(fact ?? key));
      if (size > limit && upTo > 0) break;
      if (fact) batch.upserts.push(fact);
      else if (key !== null) batch.removals.push(key);
      batches.set(row.part, batch);
      upTo = row.n;
    }
    return upTo === 0 ? null : { batches: [...batches.values()], upTo };
  }

  function* everything(): Generator<[Part, string[]], undefined> {
    for (const { root } of factStore.sites()) {
      for (const part of factStore.partsOf(root)) {
        yield [part, []];
        for (const key of factStore.eachKey(part)) yield [part, sharedKeys(part, [key])];
      }
    }
  }

  return {
    factStore,
    apply: (batches) => sql.atomically(() => batches.filter(applyOne).length > 0),
    oldestUnsent,
    waiting: () =>
      sql.get("SELECT (SELECT min(n) FROM unsent) first, (SELECT max(n) FROM unsent) last") ?? {
        first: null,
        last: null,
      },
    queueEverything() {
      const rest = everything();
      return () =>
        sql.atomically(() => {
          for (let queued = 0; queued < MOST_ROWS; queued++) {
            const { value } = rest.next();
            if (!value) return true;
            queue(...value);
          }
          return false;
        });
    },
    progress: () => progress,
    advance(change, sentUpTo = 0) {
      const next = { ...progress, ...change };
      sql.atomically(() => {
        sql.run("UPDATE progress SET progress = ?", JSON.stringify(next));
        sql.run("DELETE FROM unsent WHERE n <= ?", sentUpTo);
      });
      progress = next;
    },
    close: sql.close,
  };
}
