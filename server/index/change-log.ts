import type { Kind } from "@/lib/model/record";
import { levelOf } from "@/lib/model/tier";
import type { Sql } from "@/server/platform/sql";
import type { OnChange } from "./records";

/** A viewer that is further behind than this is told to reload. */
export const KEPT_CHANGES = 5000;

export interface ChangeLog {
  onChange: OnChange;
  /** Notes that records of these kinds were loaded in bulk, which makes viewers reload. */
  onBulk: (kinds: Kind[]) => void;
  /**
   * Writes the gathered changes, and returns whether there were any. Call it in the transaction
   * that made them.
   */
  flush: (options: { keep: boolean }) => boolean;
}

/** The log lets a viewer resume, also after a restart. First indexing only counts its changes. */
export function changeLog(sql: Sql): ChangeLog {
  const gathered: Parameters<OnChange>[] = [];
  const kinds = new Set<Kind | undefined>();
  let total = 0;

  return {
    onChange(before, after) {
      kinds.add((before ?? after)?.kind);
      if (++total <= KEPT_CHANGES) gathered.push([before, after]);
    },
    onBulk(added) {
      for (const kind of added) kinds.add(kind);
      total += KEPT_CHANGES + 1;
    },
    flush({ keep }) {
      if (total === 0) return false;
      const kept = keep && total <= KEPT_CHANGES ? gathered : [];
      const seq = sql.get<{ seq: number }>("SELECT seq FROM meta")?.seq ?? 0;
      kept.forEach((pair, place) => {
        sql.run(
          "INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?)",
          seq + place + 1,
          (pair[0] ?? pair[1])?.kind,
          ...pair.map((record) => record && levelOf(record.tier)),
          ...pair.map((record) => record && JSON.stringify(record)),
        );
      });
      for (const kind of kinds)
        sql.run("INSERT OR REPLACE INTO versions VALUES (?, ?)", kind, seq + total);

      const floor = seq + total - (kept.length > 0 ? KEPT_CHANGES : 0);
      sql.run("UPDATE meta SET seq = ?, floor = max(floor, ?)", seq + total, floor);
      sql.run("DELETE FROM changes WHERE seq <= ?", floor);
      return true;
    },
  };
}
