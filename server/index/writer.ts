import { type Aliases, canonicalName, resolveAliases } from "@/lib/agents/names";
import type { Prices } from "@/lib/runs/prices";
import { sqlOn } from "@/server/platform/sql";
import { openSqlite } from "@/server/platform/sqlite";
import type { ChangeBatch, FactStore } from "@/server/sources/batch";
import { changeLog } from "./change-log";
import { type Load, loadInBulk } from "./compact/load";
import { compactMessages } from "./compact/store";
import { counters } from "./counters";
import { deriveAgents } from "./derive/agents";
import { noteForApprovals, reviewApprovals } from "./derive/approvals";
import type { Derivation } from "./derive/derivation";
import { derive } from "./derive/derive";
import { postponeUnattachedFlags } from "./derive/flag-messages";
import { reviewFollowUps } from "./derive/followups";
import { deriveIncidents, wakeDetectors } from "./derive/incidents";
import { overlaysIn } from "./derive/overlay";
import { derivePsychometrics } from "./derive/psychometrics";
import { operatorNamingIn } from "./derive/roster";
import { factsAt, factsOfType, factStoreOn, regroup, sitesIn, storeBatch } from "./facts";
import { PRESENCE, sessionGroupKey } from "./group-key";
import { aliasesIn } from "./other-ids";
import { recordWriter } from "./records";
import { LATE_INDEXES } from "./schema";
import { wordQueue } from "./word-queue";

const POSTPONED_AT_ONCE = 3000;
const POSTPONE_MESSAGES_OF = `
  INSERT OR IGNORE INTO postponed SELECT 'compact:' || n FROM "messages:tags"
  WHERE name IN ('agent', 'unprocessedBy') AND value IN (SELECT value FROM json_each(?))`;
const CACHE_KIB = 24 * 1024;

/** If any method throws, the uncommitted work is lost: close the writer and open a new one. */
export interface IndexWriter {
  factStore: FactStore;
  aliases: () => Aliases;
  /**
   * Stores batches, which the fact store reflects at once. Returns how many group keys await
   * `settle`, or null if the batches changed nothing.
   */
  gather: (batches: ChangeBatch[]) => number | null;
  /** Queues messages for the next commit to write in bulk. That commit fills in `load.refused`. */
  load: (load: Load) => void;
  /** Derives the records that the gathered batches touch, and commits. Says whether any changed. */
  settle: () => boolean;
  /** Whether postponed work remains. Each call of `settle` does part of it. */
  isBehind: () => boolean;
  /** Derives what depends on the clock and on many records at once. Says whether any changed. */
  assess: (now: number) => boolean;
  /** Makes the next `assess` run the incident detectors that are still in their rest period. */
  wakeDetectors: () => void;
  /** Call it once every source has been read once. It builds the remaining indexes. */
  markFilled: () => void;
  /** Starts storing each change in the change log. Until then, a new index only counts them. */
  beginLogging: () => void;
  close: () => void;
}

export function openIndexWriter(
  file: string,
  configured: Record<string, string>,
  onFailure: (error: unknown) => void,
  prices: Prices = {},
): IndexWriter {
  const db = openSqlite(file, { fileMustExist: true });
  db.pragma("synchronous = NORMAL");
  db.pragma("temp_store = MEMORY");
  db.pragma(`cache_size = -${CACHE_KIB}`);
  db.pragma("wal_autocheckpoint = 2000");
  db.pragma(`journal_size_limit = ${32 * 2 ** 20}`);
  const sql = sqlOn(db, onFailure);
  const touched = new Set<string>();
  const { factStore, expand, expandFor } = compactMessages(sql, factStoreOn(sql), store, touched);
  const overlays = overlaysIn(sql);
  let aliases: Aliases = aliasesIn(sql);
  let filled = sql.value<number>("SELECT filled FROM meta") === 1;
  let isLogging = filled;
  const loads: Load[] = [];
  const owners = new Set<string | null>();

  function begin(): void {
    if (!db.inTransaction) db.exec("BEGIN");
  }

  function store(batch: ChangeBatch, readAt?: Date): void {
    for (const groupKey of storeBatch(sql, batch, aliases, readAt)) {
      touched.add(groupKey);
      overlays.note(groupKey);
    }
  }

  function renewAliases(): void {
    const renewed = resolveAliases({
      owners: sitesIn(sql).flatMap(({ owner }) => owner ?? []),
      registered: factsOfType("peer", factsAt(sql, PRESENCE)).map(({ fact }) => fact.peer),
      configured,
      byOperator: operatorNamingIn(sql),
    });
    if (JSON.stringify([...renewed]) === JSON.stringify([...aliases])) return;
    const names = [...aliases.keys(), ...renewed.keys()]
      .filter((name) => aliases.get(name) !== renewed.get(name))
      .map((name) => canonicalName(name, aliases));
    sql.run(POSTPONE_MESSAGES_OF, JSON.stringify(names));
    aliases = renewed;
    sql.run("UPDATE meta SET aliases = ?", JSON.stringify([...aliases]));
    regroup(sql, aliases);
  }

  /** Whether a batch might add or remove an agent's name, and so change the aliases. */
  function mayChangeAliases({ part, upserts, removals }: ChangeBatch): boolean {
    const newOwner = !owners.has(part.owner);
    owners.add(part.owner);
    const registry = part.table === null && !part.path.startsWith("transport/sessions/");
    return (
      newOwner ||
      upserts.some(({ type }) => type === "peer" || type === "naming") ||
      (registry && removals.length > 0)
    );
  }

  /** Whether a batch changes anything. Most polls find nothing, and must not cause a write. */
  function changesAnything({ part, upserts, removals, stamp, gone }: ChangeBatch): boolean {
    if (upserts.length + removals.length > 0) return true;
    const known = factStore.find(part);
    return gone ? known !== null : known === null || (stamp ?? known.stamp) !== known.stamp;
  }

  /** Derives the gathered changes and some postponed ones, runs `further`, and commits. */
  function commit(further?: (derivation: Derivation) => void): boolean {
    begin();
    const log = changeLog(sql);
    const words = wordQueue(sql);
    const counts = counters(sql);
    const { replace, addCompact } = recordWriter(sql, {
      words,
      counts,
      onChange: log.onChange,
      onWrite: (record) => noteForApprovals(sql, record),
    });
    // Skip a load whose source was removed while the load waited.
    const due = loads.splice(0).filter(({ part }) => factStore.find(part)?.owner === part.owner);
    const loaded = loadInBulk({ sql, aliases, addCompact, isOverlaid: overlays.isOverlaid }, due);
    for (const session of loaded) touched.add(sessionGroupKey(session));
    if (loaded.size > 0) log.onBulk(["messages", "claims", "flags"]);

    const derivation = {
      sql,
      aliases,
      prices,
      replace: overlays.before(replace),
      expand,
      filled,
      recount: counts.flush,
    };
    const nextPostponed = `SELECT group_key FROM postponed LIMIT ${POSTPONED_AT_ONCE}`;
    const resumed = sql.rows<[string]>(nextPostponed);
    for (const [groupKey] of resumed) touched.add(groupKey);
    if (resumed.length > 0) sql.run(`DELETE FROM postponed WHERE group_key IN (${nextPostponed})`);

    derive(derivation, touched, Date.now());
    touched.clear();
    counts.flush();
    further?.(derivation);
    counts.flush();
    words.flush();
    const changed = log.flush({ keep: isLogging });
    db.exec("COMMIT");
    return changed;
  }

  return {
    factStore,
    aliases: () => aliases,
    gather(all) {
      const batches = all.filter(changesAnything);
      if (batches.length === 0) return null;
      begin();
      for (const batch of batches) {
        expandFor(batch);
        store(batch, new Date());
      }
      // `some` would stop early, and `mayChangeAliases` must note the owner of every batch.
      if (batches.filter(mayChangeAliases).length > 0) renewAliases();
      return touched.size;
    },
    load: (load) => loads.push(load),
    settle: () => commit(),
    isBehind: () => sql.value("SELECT 1 FROM postponed") !== undefined,
    assess: (now) =>
      commit((derivation) => {
        deriveAgents(derivation, now);
        derivePsychometrics(derivation, now);
        reviewApprovals(derivation, now);
        reviewFollowUps(derivation);
        deriveIncidents(derivation, now);
      }),
    wakeDetectors: () => wakeDetectors(sql),
    markFilled() {
      if (filled) return;
      commit();
      // Building an index sorts in temporary storage, which may not fit in the memory that we
      // allow.
      db.pragma("temp_store = FILE");
      for (const index of LATE_INDEXES) db.exec(index);
      db.pragma("temp_store = MEMORY");
      begin();
      postponeUnattachedFlags(sql);
      sql.run("UPDATE meta SET filled = 1");
      filled = true;
    },
    beginLogging: () => (isLogging = true),
    close: sql.close,
  };
}
