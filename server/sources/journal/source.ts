import { basename, dirname } from "node:path";
import { type ChainLink, faultOf } from "@/server/journal/chain";
import { entryOf, type JournalEntry, linksAfter } from "@/server/journal/entry";
import { emptyOutbox, track } from "@/server/journal/outbox";
import { type StoredPin, trackPin } from "@/server/journal/pins";
import { type StoredRule, trackRule } from "@/server/journal/rules";
import { keptTrails } from "@/server/journal/trails";
import { sqlOn } from "@/server/platform/sql";
import { openSqlite } from "@/server/platform/sqlite";
import type { Fact, Part, RunningSource, SourceContext } from "@/server/sources/batch";
import { replaceBatch, upsertBatch } from "@/server/sources/diff";
import { problemFact } from "@/server/sources/notices";
import { deliveryEffectsOf, deliveryFacts } from "./delivery-facts";
import { auditFact, effectsOf, pinFact, ruleFact } from "./facts";

export const JOURNAL_ROOT = "journal";

/** Brings Compositor's own journal into the index, and checks its chain on the way. */
export function followJournal(
  file: string,
  { factStore, emit, timezone }: SourceContext,
): RunningSource {
  const part: Part = {
    root: JOURNAL_ROOT,
    folder: dirname(file),
    owner: null,
    path: basename(file),
    table: null,
  };
  const sql = sqlOn(openSqlite(file, { readonly: true, fileMustExist: true }));
  const outbox = emptyOutbox();
  const rules = new Map<string, StoredRule>();
  const pins = new Map<string, StoredPin>();
  /** For each overlay's key, the number of the latest entry that set it. */
  const overlaySetBy = new Map<string, number>();
  let last: ChainLink | undefined;
  let isIntact = true;

  /** Leaves out an overlay that a newer entry has set, as when a delivery finishes late. */
  function currentEffectsOf(entry: JournalEntry): Fact[] {
    const effects = deliveryEffectsOf(entry, outbox, timezone).filter(
      ({ key }) => entry.seq >= (overlaySetBy.get(key) ?? 0),
    );
    for (const { type, key } of effects) if (type === "overlay") overlaySetBy.set(key, entry.seq);
    return effects;
  }

  function problemsOf(link: ChainLink): Fact[] {
    const fault = faultOf(link, last);
    if (fault === null) return [];
    isIntact = false;
    const message = `The audit chain is broken. ${fault}`;
    return [problemFact(part, { message, scope: "source", lastGoodAt: null }, new Date())];
  }

  /** Reads the new entries, and returns the latest version of each fact that they affect. */
  function readOn(upTo = Infinity): Fact[] {
    const facts: Fact[][] = [];
    const affected = new Set<JournalEntry>();
    for (const link of linksAfter(sql, last?.seq ?? 0)) {
      if (link.seq > upTo) break;
      const entry = entryOf(link);
      facts.push([auditFact(link, entry), ...problemsOf(link)]);
      last = link;
      if (!entry) continue;
      affected.add(entry);
      facts.push(effectsOf(entry));
      facts.push([trackRule(rules, entry) ?? []].flat().map(ruleFact));
      facts.push([trackPin(pins, entry) ?? []].flat().map(pinFact));
      for (const { orderedBy } of track(outbox, entry)) affected.add(orderedBy);
    }
    for (const entry of [...affected].sort((a, b) => a.seq - b.seq))
      facts.push(deliveryFacts(entry, outbox), currentEffectsOf(entry));
    return [...new Map(facts.flat().map((fact) => [fact.key, fact])).values()];
  }

  const trails = [...keptTrails(sql)].map(([agent, points]): Fact => ({
    type: "trail",
    key: agent,
    agent,
    points,
  }));
  emit([replaceBatch(factStore, { ...part, table: "trails" }, trails)]);

  /** The hash of the last entry read stands for all before it, unless the chain is broken. */
  const stamp = (): string => (isIntact && last?.hash) || "";
  function poll(): void {
    emit([{ ...upsertBatch(factStore, part, readOn()), stamp: stamp() }]);
  }

  // The entries that the index has are replayed, but their facts need not be compared with its own.
  const indexed = factStore.find(part)?.stamp;
  const past = readOn(sql.value<number>("SELECT seq FROM entries WHERE hash = ?", indexed ?? ""));
  if (!indexed || stamp() !== indexed)
    emit([{ ...replaceBatch(factStore, part, past), stamp: stamp() }]);
  poll();
  return { firstRead: Promise.resolve(), poll, stop: sql.close };
}
