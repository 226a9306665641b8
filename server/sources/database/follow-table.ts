import { createHash } from "node:crypto";
import type { ChangeBatch, Fact, Part, SourceContext } from "@/server/sources/batch";
import { amendment, distinguisher, replacement } from "@/server/sources/diff";
import type { Access } from "./access";
import type { Table } from "./layout";
import { factOf, type RawRow, readSlice } from "./rows";

export interface TableFollower {
  /** Reads a small table whole. Of a large one it reads the new and open rows, and owes a sweep. */
  refresh: (table: Table) => Promise<ChangeBatch[]>;
  owesSweep: () => boolean;
  readOnce: () => boolean;
  /** Reads the next slice of the sweep, which alone finds removals and changes to settled rows. */
  sweep: () => Promise<ChangeBatch[]>;
}

interface Sweep {
  /** Rows from here up have been read. */
  downTo: number;
  /** Rows above this arrived after the sweep began. */
  top: number;
  seen: Set<string>;
  distinguish: (fact: Fact) => Fact;
}

/** A table has no change log: rows are updated in place, replaced, deleted and renumbered. */
export function followTable(part: Part, access: Access, context: SourceContext): TableFollower {
  const { ledger, timezone } = context;
  let table: Table;
  let digest = "";
  let openRowids: number[] = [];
  let owed = false;
  let readOnce = false;
  let sweep: Sweep | null = null;

  const factsOf = (rows: RawRow[]): Fact[] => rows.map((row) => factOf(row, table, part, timezone));

  async function refresh(described: Table): Promise<ChangeBatch[]> {
    table = described;
    const newest = await readSlice(access, table);
    if (!newest.more) {
      const earlier = digest;
      digest = createHash("sha1")
        .update(JSON.stringify([table.tier, newest]))
        .digest("hex");
      owed = false;
      readOnce = true;
      sweep = null;
      if (digest === earlier) return [];
      return [replacement(ledger, part, factsOf(newest.rows).map(distinguisher()))];
    }

    digest = "";
    owed = true;
    const older = await readOpenRows(newest.rows.at(-1)?._rowid ?? 0);
    const facts = factsOf([...newest.rows, ...older]).map(distinguisher());
    for (const { key } of facts) sweep?.seen.add(key);
    return [amendment(ledger, part, facts)];
  }

  /** Rows that are open, and those that were last time: closing is the change that matters. */
  async function readOpenRows(below: number): Promise<RawRow[]> {
    if (table.open === null) return [];
    const closed = `t.rowid < ${below} AND t.rowid IN (${openRowids.join()}) AND NOT ${table.open}`;
    const [open, justClosed] = [
      await readSlice(access, table, table.open),
      await readSlice(access, table, closed),
    ];
    openRowids = open.rows.map((row) => row._rowid ?? 0);
    return [...open.rows.filter((row) => (row._rowid ?? 0) < below), ...justClosed.rows];
  }

  async function sweepOn(): Promise<ChangeBatch[]> {
    const where = sweep ? `t.rowid < ${sweep.downTo}` : "1";
    const { rows, more } = await readSlice(access, table, where);
    if (!sweep) {
      owed = false;
      const top = rows[0]?._rowid ?? 0;
      sweep = { downTo: top, top, seen: new Set(), distinguish: distinguisher() };
    }
    const { seen, top, distinguish } = sweep;
    const facts = factsOf(rows).map(distinguish);
    for (const { key } of facts) seen.add(key);
    sweep.downTo = rows.at(-1)?._rowid ?? sweep.downTo;
    if (more) return [amendment(ledger, part, facts)];

    // A row that was replaced during the sweep is now above where it began, and is not gone.
    const late = await readSlice(access, table, `t.rowid > ${top}`);
    for (const { key } of factsOf(late.rows)) seen.add(key);
    sweep = null;
    readOnce = true;
    const removals = ledger.keysOf(part).filter((key) => !seen.has(key));
    return [{ ...amendment(ledger, part, facts), removals }];
  }

  return {
    refresh,
    owesSweep: () => owed || sweep !== null,
    readOnce: () => readOnce,
    sweep: sweepOn,
  };
}
