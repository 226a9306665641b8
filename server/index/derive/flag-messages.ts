import { strictest } from "@/lib/model/tier";
import { timeFields } from "@/lib/time/moment";
import { type FactOf, factsAt, only, originsOf, type Placed } from "@/server/index/facts";
import { idOf } from "@/server/index/id";
import type { Entry } from "@/server/index/records";
import type { Sql } from "@/server/platform/sql";
import type { Derivation } from "./derivation";

export type FlagRow = Placed<FactOf<"flag-row">>;

/**
 * Finds the message of each flag row with one source and text. The source is a bare filename that
 * many sessions may share, so the text is looked for in those files. A row that cannot be placed
 * becomes an unattributed flag here. Returns the slots that lost or gained a row.
 */
export function homeFlags({ sql, replace, filled }: Derivation, anchor: string): string[] {
  const left = sql.all<{ slot: string }>("SELECT slot FROM flag_homes WHERE flag = ?", anchor);
  if (left.length > 0) sql.run("DELETE FROM flag_homes WHERE flag = ?", anchor);
  const slots = candidates(sql, anchor);
  // Its message may be yet to come. See `postponeHomelessFlags`.
  if (!filled && slots.length === 0) return left.map(({ slot }) => slot);

  const rows = only("flag-row", factsAt(sql, anchor));
  const homes = slots.length === 0 ? [] : rows.map((_, place) => slots[place % slots.length] ?? "");
  homes.forEach((slot, place) =>
    sql.run("INSERT INTO flag_homes VALUES (?, ?, ?)", anchor, place, slot),
  );
  if (filled) replace("flags", anchor, homes.length > 0 ? [] : rows.map(unattributed));
  return [...left.map(({ slot }) => slot), ...homes];
}

/** Once the index is filled, a flag that has found no message is shown as unattributed. */
export function postponeHomelessFlags(sql: Sql): void {
  sql.run(`
    INSERT OR IGNORE INTO postponed SELECT anchor FROM facts WHERE anchor BETWEEN 'flag:' AND 'flag;'
    AND NOT EXISTS (SELECT 1 FROM flag_homes WHERE flag = anchor)`);
}

export function flagRowsAt(sql: Sql, slot: string): FlagRow[] {
  return sql
    .all<{ flag: string; place: number }>(
      "SELECT flag, place FROM flag_homes WHERE slot = ? ORDER BY flag, place",
      slot,
    )
    .flatMap(({ flag, place }) => only("flag-row", factsAt(sql, flag))[place] ?? []);
}

function candidates(sql: Sql, anchor: string): string[] {
  const withText = sql.all<{ slot: string }>(
    `SELECT slot FROM mentions JOIN copies USING (slot) WHERE flag = ? ORDER BY has_row DESC, session`,
    anchor,
  );
  if (withText.length > 0) return withText.map(({ slot }) => slot);

  // Flag rows are made along with message rows, so a file without a row is the weaker candidate.
  const [first, second] = sql.all<{ slot: string; has_row: number }>(
    "SELECT slot, has_row FROM copies WHERE source = ? ORDER BY has_row DESC LIMIT 2",
    anchor.slice(0, anchor.lastIndexOf(":") + 1),
  );
  return first && first.has_row !== second?.has_row ? [first.slot] : [];
}

export function unattributedId({ part, fact }: FlagRow): string {
  return idOf("flags", part.root, part.path, fact.key);
}

function unattributed(row: FlagRow): Entry {
  const { source, text, resolved, resolvedAt, facets, tier } = row.fact;
  return {
    record: {
      kind: "flags",
      id: unattributedId(row),
      agent: null,
      ...timeFields(null),
      tier: strictest([tier]),
      origins: originsOf([row]),
      facets,
      caveats: [],
      text,
      source: source || null,
      resolved,
      resolvedAt,
      note: null,
      messageId: null,
      session: null,
    },
  };
}
