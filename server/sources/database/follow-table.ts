import type { Progress } from "@/lib/model/kinds/sources";
import type { ChangeBatch, Fact, Part, SourceContext } from "@/server/sources/batch";
import { amendment, distinguisher, replacement } from "@/server/sources/diff";
import type { Access } from "./access";
import {
  BLOCK_ROWS,
  blocksAsText,
  digester,
  extentOf,
  type KnownBlock,
  readBlocks,
  readOpenRows,
  type RowBlock,
  rowidOf,
  type RowRange,
  withKey,
} from "./blocks";
import { beginFullScan, type FullScan } from "./full-scan";
import type { Table } from "./layout";
import { factOf, fitting, type RawRow } from "./rows";

/** How many rows one step reads at most, and how many runs it compares. */
export const SLICE_ROWS = 1000;
const BLOCKS_COMPARED = 8;
const SMALL = 2 * BLOCK_ROWS;
const FIRST_ROWS = 16;
const EVERY_ROW: RowRange = { from: -Infinity, below: Infinity };

export interface TableFollower {
  /** Reads what is new and what was open, and owes a sweep. A census waits for a reading in bulk. */
  refresh: (table: Table, isInBulk: boolean) => Promise<void>;
  owesSweep: () => boolean;
  /** One step of a sweep. */
  sweep: () => Promise<void>;
  /** How far a census has come, in rowids. Null when none is under way. */
  progress: () => Progress | null;
  readOnce: () => boolean;
  /** Takes the next run down as read, during a reading in bulk. */
  adopt: (block: KnownBlock) => void;
  /** Has the whole table counted afresh, before it is called read. */
  recount: () => void;
  /** The batch that keeps its runs. It is right only while no sweep is owed. */
  saved: () => ChangeBatch;
}

/**
 * A table has no change log: rows are updated in place, replaced, deleted and renumbered. So it is
 * known by the digests of its runs. A run that changed is read again, and only when keys may have
 * gone or doubled is the whole table counted afresh.
 */
export function followTable(
  part: Part,
  access: Access,
  context: SourceContext,
  /** The runs that the ledger is known to hold, of the table as it is first described. */
  held: KnownBlock[] | null,
): TableFollower {
  const { factStore, timezone, emit } = context;
  let table: Table | null = null;
  /** The highest first. During a census, those that it has reached. */
  let blocks = held ?? [];
  let open: Map<number, number> | null = null;
  let fullScan: FullScan | null = null;
  let owesFullScan = held === null;
  /** Runs below this are yet to be compared in this round. */
  let comparing: number | null = null;
  let owesComparing = false;
  let readOnce = false;

  const owesSweep = (): boolean =>
    owesFullScan || fullScan !== null || owesComparing || comparing !== null;

  const factsOf = (described: Table, rows: RawRow[]): Fact[] =>
    rows.map((row) => factOf(row, described, part, timezone));

  function known({ rows, ...block }: RowBlock, plain: Fact[], kept: Fact[]): KnownBlock {
    const last = rows[0] ? rowidOf(rows[0]) : -Infinity;
    const repeats = kept.some((fact, place) => fact !== plain[place]);
    return { ...block, last, keys: keysOf(plain), repeats };
  }

  /** Reads a run again. Returns false if rows above it are still unread. */
  async function reread(described: Table, was: KnownBlock): Promise<boolean> {
    const read = await access.read((db, tries) =>
      digester(db, described)(was) === was.digest
        ? null
        : readBlocks(
            db,
            described,
            was,
            "lowest",
            Math.max(BLOCK_ROWS, fitting(SLICE_ROWS, tries)),
          ),
    );
    if (!read) return true;

    const facts = read.map(({ rows }) => factsOf(described, rows));
    const rows = read.flatMap((block) => block.rows);
    const added = rows.filter((row) => rowidOf(row) > was.last).length;
    const [fresh, old] = [facts.flat().slice(0, added), facts.flat().slice(added)];
    const doubled =
      new Set(fresh.map(({ key }) => key)).size < fresh.length ||
      fresh.some(({ key }) => factStore.factOf(part, key) !== null);
    const sameKeys = keysOf(old) === was.keys && !was.repeats;
    owesFullScan ||= doubled || !sameKeys;
    for (const fact of fresh) fullScan?.count(fact);
    emit([amendment(factStore, part, (was.repeats ? fresh : facts.flat()).toReversed())]);

    const renewed = read.map((block, place) => ({
      ...known(block, facts[place] ?? [], []),
      repeats: was.repeats,
    }));
    const reached = read[0]?.below ?? was.below;
    const unread = { from: reached, below: was.below, digest: "", last: -Infinity, keys: 0 };
    const rest = reached < was.below ? [{ ...unread, repeats: false }] : [];
    blocks.splice(blocks.indexOf(was), 1, ...rest, ...renewed);
    return rest.length === 0;
  }

  /** Closing is the change that matters, so rows that were open count as well as those that are. */
  async function rereadOpen(described: Table): Promise<void> {
    // This read is too long to fit between a busy agent's commits. The comparison finds the same later.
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
    // Only a census would notice if such a row were deleted before it is reached.
    if (ahead.length === 0 || !fullScan) return;
    const query = `${described.select} WHERE t.rowid IN (${ahead.join()})`;
    const rows = await access.read((db) => db.prepare<[], RawRow>(query).all());
    emit([amendment(factStore, part, factsOf(described, rows))]);
  }

  async function count(described: Table, limit: (extent: RowRange) => number): Promise<void> {
    const range = { ...EVERY_ROW, below: (fullScan && blocks.at(-1)?.from) ?? Infinity };
    const { read, extent, opened } = await access.read((db, tries) => {
      const whole = fullScan?.extent ?? extentOf(db, described);
      return {
        read: readBlocks(db, described, range, "highest", fitting(limit(whole), tries)),
        extent: whole,
        opened: fullScan ? open : readOpenRows(db, described),
      };
    });
    if (!fullScan)
      [blocks, open, owesFullScan, owesComparing, comparing] = [[], opened, false, false, null];
    const current = (fullScan ??= beginFullScan(factStore, part, extent));

    const counted = read.flatMap((block) => {
      const plain = factsOf(described, block.rows);
      const kept = plain.map(current.count);
      blocks.push(known(block, plain, kept));
      return kept;
    });
    emit([amendment(factStore, part, counted)]);
    if (blocks.at(-1)?.from !== EVERY_ROW.from) return;

    // A row that was replaced meanwhile is now at the top, and is not gone.
    while (range.below < Infinity && blocks[0] && !(await reread(described, blocks[0])));
    emit([current.close()]);
    [fullScan, readOnce] = [null, true];
  }

  async function compare(described: Table): Promise<void> {
    if (comparing === null) [comparing, owesComparing] = [Infinity, false];
    const below = comparing;
    const start = blocks.findIndex(({ from }) => from < below);
    const { compared, changed } = await access.read((db, tries) => {
      const digestOf = digester(db, described);
      const some = blocks.slice(start, start + Math.max(1, BLOCKS_COMPARED >> tries));
      return { compared: some, changed: some.filter((block) => digestOf(block) !== block.digest) };
    });
    for (const block of changed) if (!(await reread(described, block))) owesComparing = true;
    const reached = compared.at(-1)?.from ?? EVERY_ROW.from;
    comparing = reached === EVERY_ROW.from ? null : reached;
  }

  /** New rows are read oldest first, so a census shows the newest of very many sooner. */
  async function hasGrownMuch(described: Table): Promise<boolean> {
    const [top] = blocks;
    if (!top) return false;
    const { from, below } = await access.read((db) => extentOf(db, described));
    return below - Math.max(from, top.last) > SLICE_ROWS;
  }

  async function refresh(described: Table, isInBulk: boolean): Promise<void> {
    if (table ? table.signature !== described.signature : await hasGrownMuch(described))
      [blocks, fullScan, owesFullScan] = [[], null, true];
    table = described;

    if (!described.hasRowids) {
      const rows = await access.read((db) => db.prepare<[], RawRow>(described.select).all());
      emit([replacement(factStore, part, factsOf(described, rows).map(distinguisher()))]);
      [owesFullScan, readOnce] = [false, true];
    } else if (blocks[0]) {
      const whole = await reread(described, blocks[0]);
      await rereadOpen(described);
      owesComparing ||= !whole || blocks.length > 1;
    }
    // A small table is counted at once, and of a large one the newest rows are.
    if (!isInBulk && owesFullScan && !fullScan && blocks.length <= 2)
      await count(described, (extent) => (extent.below - extent.from > SMALL ? FIRST_ROWS : SMALL));
  }

  return {
    refresh,
    owesSweep,
    async sweep() {
      if (!table) return;
      await (fullScan || owesFullScan ? count(table, () => SMALL) : compare(table));
    },
    progress() {
      if (!fullScan) return null;
      const { from, below } = fullScan.extent;
      const reached = Math.max(from, Math.min(below, blocks.at(-1)?.from ?? below));
      return { done: below - reached, total: below - from };
    },
    readOnce: () => (readOnce ||= !owesSweep()),
    adopt: (block) => blocks.push(block),
    recount: () => void ([owesFullScan, readOnce] = [true, false]),
    saved: () => ({
      part,
      upserts: [],
      removals: [],
      stamp: table ? blocksAsText(table, blocks) : "",
    }),
  };
}

function keysOf(facts: Fact[]): number {
  return facts.reduce((keys, { key }) => withKey(keys, key), 0);
}
