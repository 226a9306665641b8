import { basename, dirname } from "node:path";
import { faultOf, type ChainLink } from "@/server/journal/chain";
import { entryOf, linksAfter } from "@/server/journal/entry";
import { type Outbox, track } from "@/server/journal/outbox";
import { keptTrails } from "@/server/journal/trails";
import { sqlOn } from "@/server/platform/sql";
import { openSqlite } from "@/server/platform/sqlite";
import type { Fact, Part, RunningSource, SourceContext } from "@/server/sources/batch";
import { upsertBatch, replaceBatch } from "@/server/sources/diff";
import { problemFact } from "@/server/sources/notices";
import { auditFact, deliveryFacts, effectsOf } from "./facts";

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
  const outbox: Outbox = new Map();
  let last: ChainLink | undefined;

  function factsOf(link: ChainLink): Fact[] {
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
      ...[...affected].flatMap((each) => [
        ...deliveryFacts(each, outbox),
        ...effectsOf(each, outbox, timezone),
      ]),
      ...(fault === null ? [] : [problemFact(part, problem, new Date())]),
    ];
  }

  /** Reads the new entries, and returns the latest version of each fact that they affect. */
  function readOn(): Fact[] {
    const facts = [...linksAfter(sql, last?.seq ?? 0)].flatMap(factsOf);
    return [...new Map(facts.map((fact) => [fact.key, fact])).values()];
  }

  const trails = [...keptTrails(sql)].map(([agent, points]): Fact => ({
    type: "trail",
    key: agent,
    agent,
    points,
  }));
  emit([
    replaceBatch(factStore, part, readOn()),
    replaceBatch(factStore, { ...part, table: "trails" }, trails),
  ]);
  return {
    firstRead: Promise.resolve(),
    poll: () => emit([upsertBatch(factStore, part, readOn())]),
    stop: sql.close,
  };
}
