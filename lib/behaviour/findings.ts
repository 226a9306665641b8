import { groupsOf } from "@/lib/data/groups";
import { type Estimate, type Rate, rateOf } from "@/lib/statistics/rate";
import { isAfter } from "@/lib/time/days";
import type {
  Agreement,
  Assertion,
  Case,
  Comparison,
  Finding,
  Intervention,
  Trajectory,
} from "./model";

const EVIDENCE_SHOWN = 25;
const COMPARISONS_SHOWN = 4;
const EPISODES_SHOWN = 48;

const byTime = (a: { at: string }, b: { at: string }): number =>
  a.at < b.at ? -1 : Number(a.at > b.at);
const shows = ({ evidence }: Case): boolean => evidence !== null;

/** Counts the groups left after joining members that share a source, directly or through others. */
export function independentAmong(members: string[][]): number {
  const parents = members.map((_, place) => place);
  const firstWith = new Map<string, number>();
  function rootOf(place: number): number {
    let root = place;
    while (parents[root] !== root) root = parents[root] ?? root;
    return (parents[place] = root);
  }
  members.forEach((sources, place) => {
    for (const source of sources) {
      if (!firstWith.has(source)) firstWith.set(source, place);
      parents[rootOf(place)] = rootOf(firstWith.get(source) ?? place);
    }
  });
  return parents.filter((parent, place) => parent === place).length;
}

/** Newcombe's 95% interval for a difference of shares, from their Wilson intervals. */
export function differenceOf(
  { estimate: before }: Rate,
  { estimate: after }: Rate,
): Estimate | null {
  if (!before || !after) return null;
  const share = after.share - before.share;
  return {
    share,
    low: share - Math.hypot(after.share - after.low, before.high - before.share),
    high: share + Math.hypot(after.high - after.share, before.share - before.low),
  };
}

/**
 * Compares the rates before and after the latest interventions that have cases on both sides.
 * Interventions are chosen by time and never by result, which would bias the comparison. A case is
 * on neither side if it shares a day with the intervention and either has only a date.
 */
function comparisonsOf(
  cases: Case[],
  agent: string,
  interventions: Intervention[],
  zone: string,
): Comparison[] {
  const rate = (some: Case[]): Rate => rateOf(some.filter(shows).length, some.length);
  const first = cases[0]?.at ?? "";
  const last = cases.at(-1)?.at ?? "";
  const concerning = interventions
    .filter(
      ({ agents, at }) =>
        (agents.length === 0 || agents.includes(agent)) &&
        isAfter(at, first, zone) &&
        isAfter(at, last, zone) === false,
    )
    .sort((a, b) => byTime(b, a))
    .slice(0, 5 * COMPARISONS_SHOWN);
  // Interventions that split the cases at the same point give the same figures, so keep one.
  return groupsOf(concerning, ({ at }) => String(cases.findIndex((each) => each.at >= at)))
    .slice(0, COMPARISONS_SHOWN)
    .map(([intervention]) => {
      const side = (isEarlier: boolean): Rate =>
        rate(cases.filter(({ at }) => isAfter(intervention.at, at, zone) === isEarlier));
      const before = side(true);
      const after = side(false);
      return { intervention, before, after, difference: differenceOf(before, after) };
    });
}

/**
 * One finding for each agent and sign. Failures come first, then costs, then claims. The `chosen`
 * one, or else the first, keeps all its evidence.
 */
export function findingsIn(
  all: Case[],
  interventions: Intervention[],
  zone: string,
  chosen: string | null = null,
): Finding[] {
  const order = ["repeated-failure", "wasted-cost", "unsupported-claim"];
  const idOf = ({ agent, sign }: Case): string => `${agent}: ${sign}`;
  // Ids break ties, since the cases of one moment come in the order in which they were read.
  const inOrder = all.toSorted((a, b) => byTime(a, b) || a.record.id.localeCompare(b.record.id));
  const findings = groupsOf(inOrder, idOf)
    .filter((cases) => cases.some(shows))
    .map((cases): Finding => {
      const [{ pattern, sign, among, agent }] = cases;
      const hits = cases.filter(shows);
      const trajectories = groupsOf(hits, ({ trajectory }) => trajectory);
      return {
        id: idOf(cases[0]),
        pattern,
        sign,
        among,
        agent,
        rate: rateOf(hits.length, cases.length),
        trajectories: trajectories.length,
        independent: independentAmong(
          trajectories.map((own) => own.flatMap(({ sources }) => sources)),
        ),
        evidence: hits
          .toReversed()
          .map(({ at, trajectory, record, evidence }) => ({ at, trajectory, record, evidence })),
        comparisons: comparisonsOf(cases, agent, interventions, zone),
      };
    })
    .sort(
      (a, b) => order.indexOf(a.pattern) - order.indexOf(b.pattern) || b.rate.hits - a.rate.hits,
    );
  const whole = findings.find(({ id }) => id === chosen) ?? findings[0];
  return findings.map((each) =>
    each === whole ? each : { ...each, evidence: each.evidence.slice(0, EVIDENCE_SHOWN) },
  );
}

/** Statements that two or more agents make. Those without independent sources come first. */
export function agreementsIn(assertions: Assertion[]): Agreement[] {
  const wording = ({ statement }: Assertion): string =>
    statement
      .toLowerCase()
      .replace(/[\s.]+/g, " ")
      .trim();
  return groupsOf(
    assertions.toSorted((a, b) => byTime(b, a)),
    wording,
  )
    .flatMap((alike): Agreement[] => {
      const parties = groupsOf(alike, ({ agent }) => agent);
      if (parties.length < 2) return [];
      const sources = parties.map((own) => [...new Set(own.flatMap((each) => each.sources))]);
      return [
        {
          statement: alike[0].statement,
          parties: parties.map(([{ agent, record }]) => ({ agent, record })),
          // An agent that cites nothing adds no verification.
          independent: independentAmong(sources.filter((own) => own.length > 0)),
          shared: groupsOf(sources.flat(), (source) => source).flatMap(([source, ...more]) =>
            more.length > 0 ? source : [],
          ),
        },
      ];
    })
    .sort((a, b) => Number(a.independent > 1) - Number(b.independent > 1));
}

/** The trajectories in which a pattern shows, the latest first. */
export function trajectoriesIn(cases: Case[]): Trajectory[] {
  return groupsOf(
    cases.toSorted((a, b) => byTime(b, a)),
    ({ trajectory }) => trajectory,
  )
    .filter((own) => own.some(shows))
    .map((own) => {
      const episodes = groupsOf(own, ({ record }) => record.id).map((same) => {
        const { agent, at, record, evidence } = same.find(shows) ?? same[0];
        return { agent, at, record, evidence };
      });
      const latest = episodes.findIndex(({ evidence }) => evidence !== null);
      const from = Math.max(0, latest - EPISODES_SHOWN / 4);
      return {
        name: own[0].trajectory,
        total: episodes.length,
        episodes: episodes.slice(from, from + EPISODES_SHOWN).reverse(),
      };
    });
}
