import { z } from "zod";
import {
  changesKind,
  type Resource,
  usePage,
  useResource,
} from "@/components/records/live/use-resource";
import type { Page } from "@/lib/list/query";
import { SNAPSHOT } from "@/lib/model/kinds/observations";
import { type Psychometrics, TrailPoint } from "@/lib/model/kinds/psychometrics";
import { presentPoints, snapshotPoints, TRAIL_LENGTH } from "@/lib/psychometrics/trail";

export function useProfiles(): Resource<Page<Psychometrics>> {
  return usePage("psychometrics", { limit: "1000" }, changesKind("psychometrics"));
}

/** The agent's own snapshots and what Compositor has seen, up to the present, in order. */
export function useTrail({ id, readings }: Psychometrics): TrailPoint[] {
  const seen = useResource(
    "GET {list}/{id}",
    { list: "psychometrics", id },
    ({ after }) => after?.kind === "psychometrics" && after.id === id,
  );
  const snapshots = usePage(
    "observations",
    { snapshotOf: id, limit: String(TRAIL_LENGTH) },
    ({ after }) => after?.kind === "observations" && after.type === SNAPSHOT,
  );
  const points = [
    ...snapshotPoints(snapshots.data?.items ?? []),
    ...z.array(TrailPoint).catch([]).parse(seen.data?.body),
    ...presentPoints(readings),
  ];
  return [...new Map(points.map((point) => [point.at, point])).values()].sort(
    (a, b) => a.at - b.at,
  );
}
