import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { seededRandom } from "@/demo/random";
import { seedMesh } from "@/demo/seed/mesh";
import { PastFigure } from "@/lib/history/model";
import { passesFilters } from "@/lib/list/match";
import type { ListName } from "@/lib/list/name";
import { parseListQuery } from "@/lib/list/query";
import { OTHER_SESSIONS, UNATTRIBUTED } from "@/lib/live/summary";
import type { MeshRecord } from "@/lib/model/record";
import type { Audience } from "@/lib/model/tier";
import { burnDownOf } from "@/lib/statistics/burn-down";
import { endOfPoint } from "@/lib/statistics/debt-curve";
import { judgePredictions } from "@/lib/statistics/predictions";
import { sumOf } from "@/lib/statistics/rate";
import { inZone } from "@/lib/time/days";
import { DAY, MINUTE } from "@/lib/time/moment";
import { corpusDir, hasCorpus } from "@/scripts/corpus.js";
import { breakdown } from "@/server/queries/breakdown";
import { meshAsOf } from "@/server/queries/history/as-of";
import { digestSince } from "@/server/queries/history/digest";
import { listRecords } from "@/server/queries/list";
import { countsOverTime } from "@/server/queries/series";
import { debtOverTime } from "@/server/queries/statistics";
import { exportList } from "@/server/research/export/list";
import { scratchFolder, type Watching, watching } from "./watching";

interface Linked {
  name: string;
  kind: ListName;
  query: string | Record<string, string>;
  count: number;
}

const having = (column, value) =>
  value === null ? { [`${column}.missing`]: "true" } : { [column]: String(value) };

function bucketsOf(name, kind, ranges, base = {}): Linked[] {
  return Object.values(ranges).flatMap(({ buckets, stepMs, dateOnly }) =>
    buckets.map(({ at, total }) => ({
      name,
      kind,
      count: total,
      query: {
        ...base,
        ...(dateOnly > 0 && { dateOnly: "false" }),
        "at.from": at,
        "at.below": new Date(Date.parse(at) + stepMs).toISOString(),
      },
    })),
  );
}

/** Every figure that the server works out and that leads to a list, for one audience. */
function standingFigures({ engine, summary, all }: Watching, audience: Audience): Linked[] {
  const { reader } = engine.views[audience];
  const { horizon, debt, ...rest } = summary(audience);
  const figures: Linked[] = [];
  const add = (name, kind, query, count) => figures.push({ name, kind, query, count });
  const named = (name) => (name === UNATTRIBUTED ? null : name);

  for (const [kind, count] of Object.entries(rest.counts)) add("count", kind, "", count);
  for (const [kind, bands] of Object.entries({
    messages: rest.setl,
    flags: debt.byAge,
    claims: rest.confidence,
    memories: rest.staleness,
  }))
    for (const { query, count } of bands) add("band", kind, query, count);
  for (const { agent, open } of debt.byAgent)
    add("debt", "flags", { resolved: "false", ...having("agent", named(agent)) }, open);
  for (const { session, open } of debt.bySession.filter((each) => each.session !== OTHER_SESSIONS))
    add("debt", "flags", { resolved: "false", ...having("session", named(session)) }, open);
  for (const { from, to, messages } of rest.links) add("link", "messages", { from, to }, messages);
  for (const { facet, count } of rest.facets.slice(0, 5))
    add("facet", "records", { facets: facet }, count);
  for (const { patternType, lessons } of rest.promotion)
    add("pattern", "lessons", { patternType }, lessons);
  for (const { agent, runs } of rest.runs) add("runs", "runs", having("agent", agent), runs);
  add(
    "untested",
    "predictions",
    "outcome=untested",
    judgePredictions(rest.predictions).overall.untested,
  );
  for (const { name, messages, unprocessed, openFlags, threads } of all(
    "transport-sessions",
    "",
    audience,
  )) {
    add("session", "messages", { session: name }, messages);
    add("session", "messages", { session: name, processed: "false" }, unprocessed);
    add("session", "flags", { session: name, resolved: "false" }, openFlags);
    for (const thread of threads)
      add("thread", "messages", { session: name, thread: thread.id }, thread.messages);
  }

  const curve = debtOverTime(reader, horizon.at);
  const { points, stepMs } = curve;
  for (const { below, open, closed, untimed } of burnDownOf(curve))
    add("burn-down", "flags", { "at.below": below }, open + closed + untimed);
  for (const point of points)
    add("curve", "flags", { openAt: endOfPoint(point, stepMs) }, point.open + point.undated);
  figures.push(...bucketsOf("traffic", "messages", rest.traffic));
  for (const kind of ["decisions", "sessions"] as const)
    figures.push(
      ...bucketsOf("series", kind, countsOverTime(reader, horizon.at, kind, new URLSearchParams())),
    );

  const agent = debt.byAgent[0]?.agent ?? "";
  for (const [kind, by] of [
    ["flags", "session"],
    ["claims", "agent"],
    ["decisions", "agent"],
    ["messages", "type"],
    ["transport-sessions", "status"],
  ] as const) {
    const base = by === "agent" ? {} : { agent };
    for (const { value, count } of breakdown(
      reader,
      parseListQuery(kind, new URLSearchParams(base)),
      by,
    ))
      add("breakdown", kind, { ...base, ...having(by, value) }, count);
  }
  return figures;
}

function pastFigures({ engine, settings }: Watching, audience: Audience, at: string): Linked[] {
  const { reader } = engine.views[audience];
  const then = meshAsOf(reader, null, at);
  const asOf = inZone(at, settings.timezone);
  const range = {
    since: inZone(new Date(Date.parse(at) - DAY).toISOString(), settings.timezone),
    before: asOf,
  };
  const inRange = (["messages", "decisions"] as const).flatMap((kind) => {
    const { chosen } = countsOverTime(reader, at, kind, new URLSearchParams(range));
    const count = sumOf(chosen.buckets, ({ total }) => total);
    return [
      { name: "range", kind, query: range, count },
      ...bucketsOf("range", kind, { chosen }, range),
    ];
  });
  return [
    ...inRange,
    ...PastFigure.options.map((name) => ({
      name,
      ...then.lists[name],
      count: then[name].value ?? 0,
    })),
    ...then.links.slice(0, 8).map(({ from, to, messages }) => ({
      name: "link",
      kind: "messages",
      query: { asOf, from, to },
      count: messages,
    })),
    ...digestSince(reader, null, at, Date.now()).dated.map((each) => ({
      ...each,
      name: each.label,
    })),
  ];
}

/** Compares each figure with its list's total, the rows of its export, and the browser's own filter. */
async function expectAgreement(
  mesh: Watching,
  audience: Audience,
  figures: Linked[],
  every: Map<ListName, MeshRecord[]>,
) {
  const { reader } = mesh.engine.views[audience];
  const wrong = [];
  for (const { name, kind, query, count } of figures) {
    const params = new URLSearchParams(query);
    const parsed = parseListQuery(kind, params);
    if (!every.has(kind)) every.set(kind, mesh.all(kind, "", audience));
    params.set("format", "ndjson");
    let total;
    const file = await exportList(
      (page) => {
        const answer = listRecords(reader, page);
        total = answer.total;
        return Promise.resolve(answer);
      },
      kind,
      params,
    ).text();
    const found = {
      total,
      exported: file.split("\n").filter(Boolean).length,
      followed: every.get(kind).filter((record) => passesFilters(record, parsed)).length,
    };
    if (Object.values(found).some((each) => each !== count))
      wrong.push({ name, kind, query, count, ...found });
  }
  expect(wrong.slice(0, 5)).toEqual([]);
}

function demoFolder(): string {
  const folder = scratchFolder();
  seedMesh(folder, Date.parse("2026-05-14T15:20:00Z"), seededRandom(1));
  return folder;
}

describe.each([
  { name: "the demo", folderOf: demoFolder, timezone: "Asia/Tokyo", skip: false },
  { name: "the corpus", folderOf: () => corpusDir, timezone: "America/Chicago", skip: !hasCorpus },
])("on $name", ({ folderOf, timezone, skip }) => {
  test.skipIf(skip)("a figure, its list and its export agree", { timeout: 240_000 }, async () => {
    const mesh = await watching(folderOf(), { timezone });
    const end = Date.parse(mesh.summary().horizon.at);
    for (const audience of ["full", "open"] as const) {
      const every = new Map();
      const figures = standingFigures(mesh, audience);
      expect(figures.filter(({ count }) => count > 0).length).toBeGreaterThan(100);
      await expectAgreement(mesh, audience, figures, every);
      await fc.assert(
        fc.asyncProperty(fc.noBias(fc.integer({ min: 0, max: 16 * 48 })), (halfHours) => {
          const at = new Date(end - halfHours * 30 * MINUTE).toISOString();
          return expectAgreement(mesh, audience, pastFigures(mesh, audience, at), every);
        }),
        { seed: 15, numRuns: 5, endOnFailure: true },
      );
    }
  });
});
