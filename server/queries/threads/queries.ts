import type { Subsystem } from "@/lib/diagnostics/model";
import type { Watch } from "@/lib/history/model";
import type { SignedReview } from "@/lib/lineage/model";
import { type ListQuery, MAX_LIMIT, parseLimit, parseListQuery, parseTime } from "@/lib/list/query";
import type { Run } from "@/lib/model/kinds/runs";
import { judgePredictions } from "@/lib/statistics/predictions";
import { aliasesIn } from "@/server/index/other-ids";
import { verifyChain } from "@/server/journal/chain";
import { linksAfter } from "@/server/journal/entry";
import type { JsonText } from "@/server/platform/json-text";
import type { Sql } from "@/server/platform/sql";
import { behaviourOf } from "@/server/queries/behaviour";
import { breakdown } from "@/server/queries/breakdown";
import { currentPosition } from "@/server/queries/changes";
import { epistemicDebt } from "@/server/queries/debt";
import { lineageFile, postMortemFile } from "@/server/queries/downloads";
import { meshAsOf } from "@/server/queries/history/as-of";
import { digestSince } from "@/server/queries/history/digest";
import { transitions } from "@/server/queries/history/transitions";
import { horizonOf } from "@/server/queries/horizon";
import { incidentTimeline } from "@/server/queries/incident-timeline";
import { exposureRanking, lineageOf, RANKED, wholeGraph } from "@/server/queries/lineage/lineage";
import { listRecords } from "@/server/queries/list";
import { mergeSuggestions } from "@/server/queries/merge-suggestions";
import { kindNamed, listNamed } from "@/server/queries/names";
import type { Reader } from "@/server/queries/reader";
import { recordDetail, wholeOf } from "@/server/queries/record";
import { previewRequestRule } from "@/server/queries/request-rules";
import { timelineOf } from "@/server/queries/runs/timeline";
import { callsThatWrote, previewRule } from "@/server/queries/runs/tool-calls";
import { usageOf } from "@/server/queries/runs/usage";
import { search } from "@/server/queries/search/search";
import { cost, countsOverTime, traffic } from "@/server/queries/series";
import { calibrationByAgent, debtOverTime } from "@/server/queries/statistics";
import { subsystemChecks } from "@/server/queries/subsystem-checks";
import { type OutsideIndex, summarise } from "@/server/queries/summary";
import { predictionRecord, runsByAgent } from "@/server/queries/tallies";
import { underminedDecisions } from "@/server/queries/triage/dependents";
import { triageQueue } from "@/server/queries/triage/queue";

/** The files that a query reads. */
export interface Databases {
  reader: Reader;
  journal: Sql;
}

function horizon(reader: Reader): string {
  return horizonOf(reader, Date.now()).at;
}

function without(search: string, ...names: string[]): URLSearchParams {
  return new URLSearchParams(
    [...new URLSearchParams(search)].filter(([name]) => !names.includes(name)),
  );
}

function param(search: string, name: string): string {
  return new URLSearchParams(search).get(name) ?? "";
}

/**
 * Every query whose time can grow with the mesh. They run on threads of their own, so that none
 * delays a command. Arguments and answers cross threads, so a query string is passed as text.
 */
export const QUERIES = {
  summary: ({ reader }, outside: OutsideIndex) =>
    reader.atomically(() => ({
      position: currentPosition(reader),
      summary: summarise(reader, outside, Date.now(), null),
    })),
  list: ({ reader }, query: ListQuery) => listRecords(reader, query),
  record: ({ reader }, kind: string, id: string) => recordDetail(reader, kindNamed(kind), id),
  whole: ({ reader }, kind: string, id: string) => wholeOf(reader, kindNamed(kind), id),
  search: ({ reader }, query: string) => search(reader, new URLSearchParams(query), Date.now()),
  breakdown: ({ reader }, query: string) => {
    const list = parseListQuery(listNamed(param(query, "list")), without(query, "list", "by"));
    return { items: breakdown(reader, list, param(query, "by")).slice(0, MAX_LIMIT) };
  },
  series: ({ reader }, query: string) => {
    const kind = kindNamed(param(query, "list"));
    return countsOverTime(reader, horizon(reader), kind, without(query, "list"));
  },
  traffic: ({ reader }, query: string) => {
    const until = param(query, "until");
    const end = until ? parseTime("until", until) : horizon(reader);
    return traffic(reader, end, param(query, "agent"));
  },
  runs: ({ reader }, query: string) => ({
    cost: cost(reader, horizon(reader), undefined, query),
    runs: runsByAgent(reader, query),
  }),
  debt: ({ reader }, limit: string | null) =>
    epistemicDebt(reader, horizon(reader), limit === "all" ? -1 : parseLimit(limit, MAX_LIMIT)),
  debtOverTime: ({ reader }, query: string) =>
    debtOverTime(reader, horizon(reader), new URLSearchParams(query)),
  calibration: ({ reader }) => ({ items: calibrationByAgent(reader) }),
  triageQueue: ({ reader }, reviews: SignedReview[], query: string) =>
    triageQueue(reader, reviews, new URLSearchParams(query), Date.now()),
  undermined: ({ reader }, reviews: SignedReview[]) => ({
    items: underminedDecisions(reader, reviews),
  }),
  mergeSuggestions: ({ reader }) => ({ items: mergeSuggestions(reader) }),
  predictions: ({ reader }) => judgePredictions(predictionRecord(reader)),
  behaviour: ({ reader }, finding: string | null, isWhole: boolean) =>
    behaviourOf(reader, Date.now(), finding, isWhole),
  lineage: ({ reader }, reviews: SignedReview[], query: string) =>
    lineageOf(reader, reviews, new URLSearchParams(query)),
  lineageFile: ({ reader }, reviews: SignedReview[], query: string, origin: string) => {
    const params = new URLSearchParams(query);
    return lineageFile(lineageOf(reader, reviews, params), params, origin);
  },
  lineageEdges: ({ reader }, reviews: SignedReview[]) => wholeGraph(reader, reviews).edges,
  subsystemChecks: ({ reader }, subsystems: readonly Subsystem[], now: number) =>
    subsystems.flatMap((subsystem) => subsystemChecks(reader, subsystem, now)),
  exposureRanking: ({ reader }, reviews: SignedReview[], limit: string | null) => ({
    items: exposureRanking(reader, reviews, parseLimit(limit, RANKED)),
  }),
  /** `watches` is null for a caller who may not see observed history. */
  asOf: ({ reader, journal }, watches: Watch[] | null, at: string) =>
    meshAsOf(reader, watches && { journal, watches }, at),
  since: ({ reader, journal }, watches: Watch[] | null, at: string) =>
    digestSince(reader, watches && { journal, watches }, at, Date.now()),
  transitions: ({ reader, journal }, watches: Watch[], query: string) =>
    transitions({ journal, watches }, new URLSearchParams(query), aliasesIn(reader)),
  usage: ({ reader }, query: string, timezone: string) =>
    usageOf(reader, new URLSearchParams(query), timezone),
  runTimeline: ({ reader }, run: Run, sentWords: string[]) => timelineOf(reader, run, sentWords),
  callsThatWrote: ({ reader }, kind: string, id: string) => ({
    items: callsThatWrote(reader, kindNamed(kind), id),
  }),
  rulePreview: ({ reader }, query: string) => previewRule(reader, new URLSearchParams(query)),
  requestRulePreview: ({ reader }, query: string) =>
    previewRequestRule(reader, new URLSearchParams(query)),
  incidentTimeline: ({ reader }, id: string) =>
    reader.atomically(() => incidentTimeline(reader, id, Date.now())),
  postMortemFile: ({ reader }, id: string, format: string) =>
    reader.atomically(() => postMortemFile(reader, id, format, Date.now())),
  auditChain: ({ journal }) => verifyChain(linksAfter(journal, 0)),
} satisfies Record<string, (databases: Databases, ...args: never[]) => unknown>;

export type QueryName = keyof typeof QUERIES;

export type ArgumentsOf<Name extends QueryName> =
  Parameters<(typeof QUERIES)[Name]> extends [Databases, ...infer Rest] ? Rest : never;

/** Runs a query for one audience. */
export type Ask = <Name extends QueryName>(
  name: Name,
  ...args: ArgumentsOf<Name>
) => Promise<ReturnType<(typeof QUERIES)[Name]>>;

/** Like `Ask`, but returns JSON text, which crosses threads much faster than a large object. */
export type AskJson = <Name extends QueryName>(
  name: Name,
  ...args: ArgumentsOf<Name>
) => Promise<JsonText<ReturnType<(typeof QUERIES)[Name]>>>;

export interface QueryCall {
  name: QueryName;
  args: unknown[];
  /** Whether the answer is wanted as JSON text. */
  asJson: boolean;
}

export function runQuery(databases: Databases, { name, args, asJson }: QueryCall): unknown {
  const answer: unknown = Reflect.apply(QUERIES[name], undefined, [databases, ...args]);
  return asJson ? JSON.stringify(answer) : answer;
}
