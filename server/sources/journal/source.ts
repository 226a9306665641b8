import { basename, dirname } from "node:path";
import { faultOf, type Link } from "@/server/journal/chain";
import { type Entry, entryOf, linksAfter } from "@/server/journal/entry";
import { hasLapsed, type Outbox, track } from "@/server/journal/outbox";
import type { Fact, Part, RunningSource, SourceContext } from "@/server/sources/batch";
import { amendment, replacement } from "@/server/sources/diff";
import { problemFact } from "@/server/sources/notices";
import { sqlOn } from "@/server/sql";
import { openSqlite } from "@/server/sqlite";
import { auditFact, deliveryFact, effectsOf } from "./facts";

export const JOURNAL_ROOT = "journal";

/** Brings Compositor's own journal into the index, and checks its chain on the way. */
export function followJournal(file: string, { ledger, emit }: SourceContext): RunningSource {
  const part: Part = {
    root: JOURNAL_ROOT,
    folder: dirname(file),
    owner: null,
    path: basename(file),
    table: null,
  };
  const sql = sqlOn(openSqlite(file, { readonly: true, fileMustExist: true }));
  const outbox: Outbox = new Map();
  /** The keys of verdicts that have lapsed since the last batch. */
  const lapsed = new Set<string>();
  let last: Link | undefined;

  function standingEffectsOf(entry: Entry): Fact[] {
    const effects = effectsOf(entry, outbox);
    for (const { key } of effects) {
      if (hasLapsed(entry, outbox)) lapsed.add(key);
      else lapsed.delete(key);
    }
    return effects;
  }

  function factsOf(link: Link): Fact[] {
    const entry = entryOf(link);
    const changed = entry ? track(outbox, entry) : [];
    const affected = new Set([entry ?? [], changed.map(({ orderedBy }) => orderedBy)].flat());
    const fault = faultOf(link, last);
    last = link;
    const problem = {
      message: `The audit chain is broken. ${fault ?? ""}`,
      scope: "source",
      lastGoodAt: null,
    } as const;
    return [
      auditFact(link, entry),
      ...changed.map(deliveryFact),
      ...[...affected].flatMap(standingEffectsOf),
      ...(fault === null ? [] : [problemFact(part, problem, new Date())]),
    ];
  }

  /** The latest version of each fact. */
  function readOn(): Fact[] {
    lapsed.clear();
    const facts = [...linksAfter(sql, last?.seq ?? 0)].flatMap(factsOf);
    return [...new Map(facts.map((fact) => [fact.key, fact])).values()].filter(
      ({ key }) => !lapsed.has(key),
    );
  }

  emit([replacement(ledger, part, readOn())]);
  return {
    firstRead: Promise.resolve(),
    poll: () => emit([{ ...amendment(ledger, part, readOn()), removals: [...lapsed] }]),
    stop: sql.close,
  };
}
