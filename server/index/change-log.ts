import type { Kind, MeshRecord } from "@/lib/model/record";
import { levelOf } from "@/lib/model/tier";
import { type Sql, stored } from "@/server/platform/sql";
import type { OnChange } from "./records";

/** A viewer that is further behind than this is told to reload. */
export const KEPT_CHANGES = 5000;
/**
 * The log is also limited to about this many characters. Each change holds its record twice, and
 * some records grow without end, such as a request that an agent keeps repeating.
 */
export const KEPT_CHARACTERS = 32_000_000;

export interface ChangeLog {
  onChange: OnChange;
  /** Notes that records of these kinds were loaded in bulk, which makes viewers reload. */
  onBulk: (kinds: Kind[]) => void;
  /**
   * Writes the gathered changes, and returns whether there were any. Call it in the transaction
   * that made them. Without `keep`, as in first indexing, they are counted but not stored.
   */
  flush: (options: { keep: boolean }) => boolean;
}

/** Collects one transaction's changes for the log from which viewers resume, also after a restart. */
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
      const seq = lastChangeIn(sql);
      const oldestKept = append(sql, seq, kept);
      for (const kind of kinds)
        sql.run("INSERT OR REPLACE INTO versions VALUES (?, ?)", kind, seq + total);

      const floor = Math.max(seq + total - (kept.length > 0 ? KEPT_CHANGES : 0), oldestKept - 1);
      sql.run("UPDATE meta SET seq = ?, floor = max(floor, ?)", seq + total, floor);
      sql.run("DELETE FROM changes WHERE seq <= ?", floor);
      return true;
    },
  };
}

/** The number of the latest change that has been committed. */
export function lastChangeIn(sql: Sql): number {
  return sql.value<number>("SELECT seq FROM meta") ?? 0;
}

/**
 * Returns the records before and after each change since `seq` that meets a condition. Returns null
 * if the log does not reach back that far.
 */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- the condition decides it
export function recordsChangedSince<R extends MeshRecord>(
  sql: Sql,
  seq: number,
  condition: string,
): R[] | null {
  if (sql.value("SELECT 1 FROM meta WHERE floor > ?", seq)) return null;
  return sql
    .rows<(string | null)[]>(
      `SELECT before, after FROM changes WHERE seq > ? AND ${condition}`,
      seq,
    )
    .flat()
    .flatMap((json) => (json === null ? [] : stored<R>(json)));
}

/** Logs changes after `seq`. Returns the number of the oldest change that fits in the log's size. */
function append(sql: Sql, seq: number, changes: Parameters<OnChange>[]): number {
  let size = sql.value<number>("SELECT running_size FROM changes ORDER BY seq DESC LIMIT 1") ?? 0;
  changes.forEach((pair, place) => {
    const texts = pair.map((record) => record && JSON.stringify(record));
    for (const text of texts) size += text?.length ?? 0;
    sql.run(
      "INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?, ?)",
      seq + place + 1,
      (pair[0] ?? pair[1])?.kind,
      size,
      ...pair.map((record) => record && levelOf(record.tier)),
      ...texts,
    );
  });
  const oldest = "SELECT seq FROM changes WHERE running_size > ? ORDER BY seq LIMIT 1";
  return sql.value<number>(oldest, size - KEPT_CHARACTERS) ?? 0;
}
