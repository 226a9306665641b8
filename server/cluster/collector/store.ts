import { randomUUID } from "node:crypto";
import type { Tier } from "@/lib/model/base";
import { factStoreOn, storeBatch } from "@/server/index/facts";
import { prepareIndex } from "@/server/index/file";
import { sqlOn, stored } from "@/server/platform/sql";
import { openSqlite } from "@/server/platform/sqlite";
import type { ChangeBatch, Fact, FactStore, Part } from "@/server/sources/batch";
import { asShared, mayNamePart } from "./sharing";

/** `key` is JSON, and null stands for the part itself. */
const TABLES = `
  CREATE TABLE IF NOT EXISTS unsent (
    n INTEGER PRIMARY KEY AUTOINCREMENT, part TEXT NOT NULL, key TEXT NOT NULL, UNIQUE (part, key)
  );
  CREATE TABLE IF NOT EXISTS progress (id INTEGER PRIMARY KEY, progress TEXT NOT NULL);`;

const MOST_ROWS = 1000;
/** About what a batch, or a removal in one, adds to its part's and its key's own length. */
const BATCH_OVERHEAD = 60;

/** How far publishing has got. It changes in the same transaction as `unsent`. */
export interface PublishProgress {
  ledger: string;
  /** The last parcel that was begun, and the last that the stream confirmed. */
  number: number;
  confirmed: number;
  /** Where the latest restatement begins in the stream. Null until its first parcel is there. */
  openedAt: number | null;
  /** Every fact has been put in `unsent` for it. */
  marked: boolean;
  /** The restatement is over once `unsent` has nothing up to this. */
  snapshotUpTo: number | null;
  /** What the latest restatement came to. Null while it is under way. */
  snapshotBytes: number | null;
  /** All that was published since it began. */
  sentBytes: number;
}

export interface UnsentFacts {
  batches: ChangeBatch[];
  upTo: number;
}

/**
 * A collector's ledger, and which of its facts the stream has yet to hear of. Only their keys wait,
 * so however long the host is cut off, no more waits than there are facts.
 */
export interface CollectorStore {
  factStore: FactStore;
  /** Says whether there is more to publish. */
  apply: (batches: ChangeBatch[]) => boolean;
  /** The facts that have waited longest, as they are now. A single one may be over the limit. */
  load: (limit: number) => UnsentFacts | null;
  /** The first and last of what waits. */
  waiting: () => { first: number | null; last: number | null };
  /** Each call of the function that it returns marks some more as unsent, and says if that was all. */
  markEverything: () => () => boolean;
  progress: () => PublishProgress;
  advance: (change: Partial<PublishProgress>, sentUpTo?: number) => void;
  close: () => void;
}

function nameOf({ root, folder, owner, path, table }: Part): string {
  return JSON.stringify({ root, folder, owner, path, table });
}

/** A change of `settings` starts a new ledger. */
export function openStore(file: string, shares: Tier, settings: unknown): CollectorStore {
  prepareIndex(file, [shares, settings]);
  const db = openSqlite(file, { fileMustExist: true });
  // Were a parcel's number forgotten in a power cut, the next with that number would be passed over.
  db.pragma("synchronous = FULL");
  db.exec(TABLES);
  const sql = sqlOn(db);
  const factStore = factStoreOn(sql);
  const fresh: PublishProgress = {
    ledger: randomUUID(),
    ...{ number: 0, confirmed: 0, sentBytes: 0, marked: true },
    ...{ openedAt: null, snapshotUpTo: null, snapshotBytes: null },
  };
  sql.run("INSERT OR IGNORE INTO progress VALUES (1, ?)", JSON.stringify(fresh));
  let progress = stored<PublishProgress>(
    sql.get<{ progress: string }>("SELECT progress FROM progress")?.progress ?? "",
  );

  function sharedFact(part: Part, key: string): Fact | null {
    const fact = factStore.factOf(part, key);
    return fact && asShared(fact, shares);
  }

  /** A key that changes while it is being published gets a later number, and so stays. */
  function mark(part: Part, keys: string[]): void {
    const name = nameOf(part);
    const named = keys.length === 0 && mayNamePart(part, shares) ? [null] : keys;
    for (const key of named)
      sql.run("INSERT OR REPLACE INTO unsent (part, key) VALUES (?, ?)", name, JSON.stringify(key));
  }

  /** Not even the key of a fact that stays at home is sent, since keys hold agents' words. */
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
    if (changed) mark(part, [...new Set([...before, ...sharedKeys(part, keys)])]);
    return changed;
  }

  function emptyBatch(part: Part): ChangeBatch {
    const known = factStore.find(part);
    const batch = { part, upserts: [], removals: [] };
    if (known?.owner !== part.owner) return { ...batch, gone: true };
    return known.readAt === null ? { ...batch, failed: true } : batch;
  }

  function load(limit: number): UnsentFacts | null {
    const rows = sql.all<{ n: number; part: string; key: string }>(
      `SELECT n, part, key FROM unsent ORDER BY n LIMIT ${MOST_ROWS}`,
    );
    const batches = new Map<string, ChangeBatch>();
    let [size, upTo] = [0, 0];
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
    load,
    waiting: () =>
      sql.get("SELECT (SELECT min(n) FROM unsent) first, (SELECT max(n) FROM unsent) last") ?? {
        first: null,
        last: null,
      },
    markEverything() {
      const rest = everything();
      return () =>
        sql.atomically(() => {
          for (let marks = 0; marks < MOST_ROWS; marks++) {
            const { value } = rest.next();
            if (!value) return true;
            mark(...value);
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
