import type { Progress } from "@/lib/model/kinds/sources";
import { sumOf } from "@/lib/statistics/rate";
import type { ChangeBatch, Fact, Part, SourceContext } from "@/server/sources/batch";
import { upsertBatch, repeatedKeyNumberer, replaceBatch } from "@/server/sources/diff";
import type { DatabaseAccess } from "./access";
import {
  BLOCK_ROWS,
  blocksAsText,
  changeChecker,
  extentOf,
  isUnread,
  type KnownBlock,
  readBlocks,
  readOpenRows,
  type RowBlock,
  rowidOf,
  type RowRange,
  unchangedAmong,
  unreadBlock,
  withKey,
} from "./blocks";
import { beginFullScan, type FullScan } from "./full-scan";
import { keyTally } from "./key-tally";
import type { Table } from "./layout";
import { factFromRow, queryRows, rowLimitAfter, type RawRow } from "./rows";

/** The most rows that one step reads, and how many blocks one step compares. */
export const SLICE_ROWS = 1000;
const BLOCKS_COMPARED = 8;
/** A table of up to this many rows is read in one step. It is also the size of a full scan's step. */
const SMALL = 2 * BLOCK_ROWS;
/** How many of a larger table's newest rows are read at once, ahead of its full scan. */
const FIRST_ROWS = 16;
const EVERY_ROW: RowRange = { from: -Infinity, below: Infinity };

export interface TableFollower {
  /**
   * Reads new rows, and marks a sweep as due. A sweep checks the rest of the table in the
   * background. No full scan starts while `isInBulk` is true.
   */
  refresh: (table: Table, isInBulk: boolean) => Promise<void>;
  /**
   * Reads the blocks whose open rows have changed. Rows that were open last time are checked too,
   * since the usual change is that a row closes, as when a message is processed.
   */
  refreshOpenRows: () => Promise<void>;
  /** Whether `sweep` has work to do. */
  needsSweep: () => boolean;
  /** Does one step of a sweep: it reads unread rows, scans the table, or compares digests. */
  sweep: () => Promise<void>;
  /** How far the full scan has come or, without one, how much is unread. Both are in rowids. */
  progress: () => Progress;
  /** Whether every row has been read, or found unchanged, since the follower was made. */
  readOnce: () => boolean;
  /** Whether more rows were added than one step reads, and some of them are still unread. */
  isBehind: () => boolean;
  /** Records a block that the bulk read has loaded. Blocks must come highest first. */
  adopt: (block: KnownBlock) => void;
  /** Requires a full scan, which trusts no block, before the table counts as read. */
  requireFullScan: () => void;
  /** Returns the batch that saves the table's blocks. It is correct only while no sweep is due. */
  saved: () => ChangeBatch;
}

/**
 * Follows one table. Tables have no change log, and their rows are updated in place, replaced,
 * deleted and renumbered. So this keeps a digest of each block of rows, and reads a block again
 * when its digest changes. It scans the whole table only when a key may have been removed or
 * duplicated.
 */
export function followTable(
  part: Part,
  access: DatabaseAccess,
  context: SourceContext,
  /** The blocks whose rows the fact store already holds, or null to begin with a full scan. */
  startingBlocks: KnownBlock[] | null,
): TableFollower {
  const { factStore, timezone, emit } = context;
  let table: Table | null = null;
  /** The known blocks, highest first. During a full scan, only those that it has reached. */
  let blocks = startingBlocks ?? [];
  /** What `readOpenRows` last returned. */
  let open: Map<number, number> | null = null;
  let fullScan: FullScan | null = null;
  let needsFullScan = startingBlocks === null;
  /**
   * The keys that were read while a full scan was due or under way. Such a key's fact may have
   * replaced another row's, or the scan may remove it. So that scan, and one that follows at once,
   * check these keys even in an unchanged block.
   */
  let readMeanwhile = keyTally();
  /** Blocks below this rowid have yet to be compared in this sweep. Null between sweeps. */
  let comparing: number | null = null;
  let needsComparing = false;
  let readOnce = false;

  const isBehind = (): boolean => blocks.some(isUnread);
  const needsSweep = (): boolean =>
    needsFullScan || fullScan !== null || needsComparing || comparing !== null || isBehind();

  const factsOf = (described: Table, rows: RawRow[]): Fact[] =>
    rows.map((row) => factFromRow(row, described, part, timezone));

  function send(facts: Fact[]): void {
    if (needsFullScan || fullScan) for (const { key } of facts) readMeanwhile.count(key);
    emit([upsertBatch(factStore, part, facts)]);
  }

  /**
   * Reads a block again if it has changed. Rows beyond one slice become an unread block, which is
   * then read newest first.
   */
  async function reread(described: Table, was: KnownBlock): Promise<void> {
    const end = isUnread(was) ? "highest" : "lowest";
    const read = await access.read((db, tries) => {
      const limit = Math.max(BLOCK_ROWS, rowLimitAfter(SLICE_ROWS, tries));
      return changeChecker(db, described)(was) ? readBlocks(db, described, was, end, limit) : null;
    });
    if (!read) return;

    const facts = read.map(({ rows }) => factsOf(described, rows));
    const rows = read.flatMap((block) => block.rows);
    const added = rows.filter((row) => rowidOf(row) > was.last).length;
    const allFacts = facts.flat();
    const fresh = allFacts.slice(0, added);
    const old = allFacts.slice(added);
    const hasDuplicate =
      new Set(fresh.map(({ key }) => key)).size < fresh.length ||
      fresh.some(({ key }) => factStore.factOf(part, key) !== null);
    const sameKeys = keysOf(old) === was.keys && !was.repeats;
    needsFullScan ||= hasDuplicate || !sameKeys;
    for (const fact of fresh) fullScan?.count(fact);
    send((was.repeats ? fresh : allFacts).toReversed());

    const renewed = read.map((block, place) =>
      toKnownBlock(block, facts[place] ?? [], was.repeats),
    );
    const above = unreadBlock({ from: read[0]?.below ?? was.below, below: was.below });
    const beneath = unreadBlock({ from: was.from, below: read.at(-1)?.from ?? was.from });
    const pieces = [above, ...renewed, beneath].filter(({ from, below }) => from < below);
    blocks.splice(blocks.indexOf(was), 1, ...pieces);
  }

  async function rereadOpen(described: Table): Promise<void> {
    // Give up after two tries: this read may not fit between a busy agent's commits, and the sweep
    // finds the same changes later.
    const now = await access.read((db, tries) => (tries > 1 ? null : readOpenRows(db, described)));
    const before = open;
    open = now ?? before;
    if (!before || !now) return;
    const changed = [...before.keys(), ...now.keys()].filter(
      (id) => before.get(id) !== now.get(id),
    );
    const holders = changed.map((id) => blocks.find(({ from }) => from <= id));
    for (const block of new Set(holders)) if (block) await reread(described, block);

    const ahead = changed.filter((_, place) => !holders[place]).slice(0, SLICE_ROWS);
    // Rows outside the known blocks are sent early only during a full scan. Nothing else would
    // notice if one were deleted before its block is read.
    if (ahead.length === 0 || !fullScan) return;
    const query = `${described.select} WHERE t._rowid_ IN (${ahead.join()})`;
    const rows = await access.read((db) => queryRows(db, query));
    // A key that the scan has seen belongs to a newer row, whose fact must stay.
    send(factsOf(described, rows).filter(({ key }) => !fullScan?.hasSeen(key)));
  }

  const hasScannedAllRows = (): boolean =>
    fullScan !== null && blocks.at(-1)?.from === EVERY_ROW.from;

  /** One step of a full scan. The first steps read the rows, and the last remove what is gone. */
  async function scan(described: Table, limit: (extent: RowRange) => number): Promise<void> {
    if (!hasScannedAllRows()) await scanRows(described, limit);
    if (!fullScan || !hasScannedAllRows()) return;
    const { removals, isLast } = fullScan.nextGone(SLICE_ROWS);
    emit([{ part, upserts: [], removals }]);
    if (!isLast) return;
    fullScan = null;
    readOnce = true;
    if (!needsFullScan) readMeanwhile = keyTally();
  }

  /**
   * Reads the next rows of a full scan, and counts their keys. Checking a fact against the fact
   * store costs far more, so that is left out for the rows of blocks that have not changed.
   */
  async function scanRows(described: Table, limit: (extent: RowRange) => number): Promise<void> {
    const range = { ...EVERY_ROW, below: (fullScan && blocks.at(-1)?.from) ?? Infinity };
    const earlier =
      fullScan?.earlier ?? new Set(blocks.filter(({ digest, repeats }) => digest && !repeats));
    const { read, unchanged, extent } = await access.read((db, tries) => {
      const whole = fullScan?.extent ?? extentOf(db, described);
      const some = readBlocks(db, described, range, "highest", rowLimitAfter(limit(whole), tries));
      return {
        read: some,
        // Hashing earlier blocks may not fit between a busy agent's commits.
        unchanged: unchangedAmong(db, described, tries > 1 ? new Set() : earlier, some),
        extent: whole,
      };
    });
    if (!fullScan) {
      blocks = [];
      needsFullScan = false;
      needsComparing = false;
      comparing = null;
      fullScan = beginFullScan(factStore, part, extent, earlier);
    }
    const current = fullScan;

    const maybeChanged = read.flatMap((block) => {
      const facts = factsOf(described, block.rows);
      const numbered = facts.map(current.count);
      const hasRepeats = numbered.some((fact, place) => fact !== facts[place]);
      blocks.push(toKnownBlock(block, facts, hasRepeats));
      return numbered.filter(
        (fact, place) =>
          fact !== facts[place] || readMeanwhile.has(fact.key) || !unchanged.has(block.rows[place]),
      );
    });
    emit([upsertBatch(factStore, part, maybeChanged)]);
    if (!hasScannedAllRows() || range.below === Infinity) return;

    // A row that was replaced during the scan now has the highest rowid. Read all new rows, so
    // that the row is not taken for deleted.
    for (let block = blocks[0]; block; block = blocks.find(isUnread))
      await reread(described, block);
  }

  async function compare(described: Table): Promise<void> {
    if (comparing === null) {
      comparing = Infinity;
      needsComparing = false;
    }
    const below = comparing;
    const start = blocks.findIndex(({ from }) => from < below);
    const { compared, changed } = await access.read((db, tries) => {
      const some = blocks.slice(start, start + Math.max(1, BLOCKS_COMPARED >> tries));
      return { compared: some, changed: some.filter(changeChecker(db, described)) };
    });
    for (const block of changed) await reread(described, block);
    const reached = compared.at(-1)?.from ?? EVERY_ROW.from;
    comparing = reached === EVERY_ROW.from ? null : reached;
    // One whole comparison is enough, since an agent that keeps writing always makes another due.
    readOnce ||= comparing === null && !needsFullScan && !isBehind();
  }

  async function refresh(described: Table, isInBulk: boolean): Promise<void> {
    if (table && table.signature !== described.signature) {
      blocks = [];
      fullScan = null;
      needsFullScan = true;
    }
    table = described;

    if (!described.hasRowids) {
      const rows = await access.read((db) => queryRows(db, described.select));
      emit([replaceBatch(factStore, part, factsOf(described, rows).map(repeatedKeyNumberer()))]);
      needsFullScan = false;
      readOnce = true;
    } else if (blocks[0]) {
      await reread(described, blocks[0]);
      // After a burst of rows, the newest are shown at once. The sweep reads those in between.
      if (isUnread(blocks[0])) await reread(described, blocks[0]);
      needsComparing ||= blocks.length > 1;
    }
    // If a full scan is due and few blocks are known, begin it now rather than in the background:
    // read all of a small table, or the newest rows of a large one.
    if (!isInBulk && needsFullScan && !fullScan && blocks.length <= 2)
      await scan(described, (extent) => (extent.below - extent.from > SMALL ? FIRST_ROWS : SMALL));
  }

  return {
    refresh,
    async refreshOpenRows() {
      if (table?.hasRowids && table.open !== null && blocks[0]) await rereadOpen(table);
    },
    needsSweep,
    async sweep() {
      if (!table) return;
      const unread = blocks.find(isUnread);
      if (unread && !needsFullScan) await reread(table, unread);
      else if (fullScan || needsFullScan) await scan(table, () => SMALL);
      else await compare(table);
    },
    progress() {
      if (!fullScan) {
        const unread = blocks.filter((block) => isUnread(block) && block.below < Infinity);
        return { done: 0, total: sumOf(unread, ({ from, below }) => below - from) };
      }
      const { from, below } = fullScan.extent;
      const reached = Math.max(from, Math.min(below, blocks.at(-1)?.from ?? below));
      return { done: below - reached, total: below - from };
    },
    readOnce: () => (readOnce ||= !needsSweep()),
    isBehind,
    adopt: (block) => blocks.push(block),
    requireFullScan() {
      needsFullScan = true;
      readOnce = false;
      for (const block of blocks) block.digest = "";
    },
    saved: () => ({
      part,
      upserts: [],
      removals: [],
      stamp: table ? blocksAsText(table, blocks) : "",
    }),
  };
}

function toKnownBlock({ rows, ...block }: RowBlock, facts: Fact[], repeats: boolean): KnownBlock {
  return { ...block, last: rows[0] ? rowidOf(rows[0]) : -Infinity, keys: keysOf(facts), repeats };
}

function keysOf(facts: Fact[]): number {
  return facts.reduce((keys, { key }) => withKey(keys, key), 0);
}
