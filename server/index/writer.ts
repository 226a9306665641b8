import { type Aliases, resolveAliases } from "@/lib/names";
import type { ChangeBatch, Ledger } from "@/server/sources/batch";
import { sqlOn, stored } from "@/server/sql";
import { openSqlite } from "@/server/sqlite";
import { PRESENCE } from "./anchor";
import { changeLog } from "./change-log";
import { deriveAgents } from "./derive/agents";
import { reviewApprovals } from "./derive/approvals";
import { derive } from "./derive/derive";
import { withOverlays } from "./derive/overlay";
import { factsAt, ledgerOn, only, reanchor, sitesIn, storeBatch } from "./facts";
import { recordWriter, type Replace } from "./records";
import { wordQueue } from "./word-queue";

export interface IndexWriter {
  ledger: Ledger;
  /** Stores batches and derives the records that they touch. Says whether any was news. */
  apply: (batches: ChangeBatch[]) => boolean;
  /** Derives what depends on the clock and on many records at once. Says whether any changed. */
  assess: (now: number) => boolean;
  /** Until this is called on a new index, changes are not logged one by one. */
  beginLogging: () => void;
  close: () => void;
}

export function openIndexWriter(file: string, configured: Record<string, string>): IndexWriter {
  const db = openSqlite(file, { fileMustExist: true });
  db.pragma("synchronous = NORMAL");
  db.pragma("temp_store = MEMORY");
  const sql = sqlOn(db);
  const meta = sql.get<{ aliases: string; seq: number }>("SELECT aliases, seq FROM meta");
  let aliases: Aliases = new Map(stored<[string, string][]>(meta?.aliases ?? "[]"));
  let keep = Boolean(meta?.seq);

  /** A new alias can change any record, so it returns every anchor. */
  function renewAliases(): string[] {
    const renewed = resolveAliases({
      owners: sitesIn(sql).flatMap(({ owner }) => owner ?? []),
      registered: only("peer", factsAt(sql, PRESENCE)).map(({ fact }) => fact.peer),
      configured,
    });
    if (JSON.stringify([...renewed]) === JSON.stringify([...aliases])) return [];
    aliases = renewed;
    sql.run("UPDATE meta SET aliases = ?", JSON.stringify([...aliases]));
    return reanchor(sql, aliases);
  }

  /** One transaction. If it fails, nothing of it lingers in memory either. */
  function transact(work: (replace: Replace) => void): boolean {
    const [log, words, aliasesBefore] = [changeLog(sql), wordQueue(sql), aliases];
    try {
      return sql.atomically(() => {
        work(withOverlays(sql, recordWriter(sql, words, log.onChange)));
        words.flush();
        return log.flush({ keep });
      });
    } catch (error) {
      aliases = aliasesBefore;
      owners.clear();
      throw error;
    }
  }

  const ledger = ledgerOn(sql);
  const owners = new Set<string | null>();

  /** Whether a batch might bring or take away a name. */
  function bearsOnNames({ part, upserts, removals }: ChangeBatch): boolean {
    const newOwner = !owners.has(part.owner);
    owners.add(part.owner);
    const registry = part.table === null && !part.path.startsWith("transport/sessions/");
    return (
      newOwner || upserts.some(({ type }) => type === "peer") || (registry && removals.length > 0)
    );
  }

  /** Polls mostly find nothing, and should then write nothing. */
  function isNews({ part, upserts, removals, stamp, gone }: ChangeBatch): boolean {
    if (upserts.length + removals.length > 0) return true;
    const known = ledger.find(part);
    return gone ? known !== null : known === null || (stamp ?? known.stamp) !== known.stamp;
  }

  return {
    ledger,
    apply(all) {
      const batches = all.filter(isNews);
      if (batches.length === 0) return false;
      transact((replace) => {
        const touched = batches.flatMap((batch) => storeBatch(sql, batch, aliases, new Date()));
        const renamed = batches.filter(bearsOnNames).length > 0 ? renewAliases() : [];
        derive({ sql, aliases, replace }, new Set(touched.concat(renamed)), Date.now());
      });
      return true;
    },
    assess: (now) =>
      transact((replace) => {
        deriveAgents({ sql, aliases, replace }, now);
        reviewApprovals({ sql, aliases, replace }, now);
      }),
    beginLogging: () => (keep = true),
    close: sql.close,
  };
}
