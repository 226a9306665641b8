import { parseListQuery } from "@/lib/list/query";
import type { Summary } from "@/lib/live/summary";
import { type Kind, KINDS, type MeshRecord } from "@/lib/model/record";
import { DAY, isoTime } from "@/lib/time/moment";
import { count, select } from "@/server/index/select";
import { attention } from "./attention";
import { ageBands, confidenceBands, setlBands } from "./bands";
import { breakdown } from "./breakdown";
import { epistemicDebt } from "./debt";
import { horizonOf } from "./horizon";
import { links } from "./links";
import { progressOf } from "./progress";
import type { Reader } from "./reader";
import { cost, type EarlierRanges, traffic } from "./series";
import { actionResults, predictionRecord, promotionScan, runsByAgent } from "./tallies";
import { countOf } from "./total";

const SESSIONS_NAMED = 100;

/** The parts of the summary that the index does not have, or may have late. */
export type OutsideIndex = Pick<Summary, "mesh" | "pauses">;

/** What a part of the summary can depend on: the records of a kind, or the hour. */
type Dependency = Kind | "horizon";

export interface EarlierSummary {
  summary: Summary;
  /** The records that have changed since that summary, in both their old and new versions. */
  changed: MeshRecord[];
}

/** Builds the summary, reusing the parts of an earlier one that no change could have affected. */
export function summarise(
  reader: Reader,
  { mesh, pauses }: OutsideIndex,
  now: number,
  earlier: EarlierSummary | null,
): Summary {
  return reader.atomically(() => {
    const horizon = horizonOf(reader, now);
    const { at } = horizon;
    const changed = earlier?.changed ?? [];
    const outdated = new Set<Dependency>(changed.map(({ kind }) => kind));
    if (earlier?.summary.horizon.at !== at) outdated.add("horizon");
    const since = (name: "traffic" | "cost"): EarlierRanges | undefined =>
      earlier ? { ranges: earlier.summary[name], changed } : undefined;

    function part<P extends keyof Summary>(
      name: P,
      reads: readonly Dependency[],
      query: () => Summary[P],
    ): Summary[P] {
      return earlier && !reads.some((input) => outdated.has(input))
        ? earlier.summary[name]
        : query();
    }

    return {
      mesh,
      horizon,
      progress: mesh.ready ? null : progressOf(reader),
      attention: attention(reader, now),
      counts: part("counts", KINDS, () =>
        Object.fromEntries(KINDS.map((kind) => [kind, countOf(reader, kind)])),
      ),
      agents: part("agents", ["agents"], () => select(reader, "agents", "ORDER BY id")),
      incidents: part("incidents", ["incidents", "horizon"], () => recentIncidents(reader, at)),
      pendingApprovals: count(reader, "approvals", "WHERE status = 'pending'"),
      pauses,
      links: part("links", ["messages"], () => links(reader, earlier?.summary.links, changed)),
      traffic: part("traffic", ["messages", "horizon"], () =>
        traffic(reader, at, "", since("traffic")),
      ),
      setl: part("setl", ["messages"], () => setlBands(reader)),
      debt: part("debt", ["flags", "claims", "sessions", "horizon"], () =>
        epistemicDebt(reader, at, SESSIONS_NAMED),
      ),
      confidence: part("confidence", ["claims"], () => confidenceBands(reader)),
      staleness: part("staleness", ["memories", "horizon"], () =>
        ageBands(reader, at, { kind: "memories", missing: "Never" }),
      ),
      facets: part("facets", KINDS, () => facets(reader)),
      promotion: part("promotion", ["lessons"], () => promotionScan(reader)),
      predictions: part("predictions", ["predictions"], () => predictionRecord(reader)),
      actions: part("actions", ["actions"], () => actionResults(reader)),
      cost: part("cost", ["runs", "horizon"], () => cost(reader, at, since("cost"))),
      runs: part("runs", ["runs"], () => runsByAgent(reader)),
    };
  });
}

function recentIncidents(reader: Reader, horizon: string): Summary["incidents"] {
  const recent = select(
    reader,
    "incidents",
    "WHERE detected AND (open OR endedAt > ?) ORDER BY open, at",
    isoTime(Date.parse(horizon) - 7 * DAY),
  );
  return [...new Map(recent.map((incident) => [incident.agent, incident])).values()];
}

function facets(reader: Reader): Summary["facets"] {
  return breakdown(reader, parseListQuery("records", ""), "facets").map((share) => ({
    facet: String(share.value),
    count: share.count,
  }));
}
