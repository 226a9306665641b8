import { z } from "zod";
import { touching } from "@/components/records/live/touching";
import { type Resource, useResource } from "@/components/records/live/use-resource";
import type { Page } from "@/lib/list/query";
import type { Observation } from "@/lib/model/operations";
import { type Psychometrics, TrailPoint } from "@/lib/model/psychometrics";
import type { RecordDetail } from "@/lib/model/record";
import { presentPoints, SNAPSHOT, snapshotPoints, TRAIL_LENGTH } from "@/lib/psychometrics/trail";

export function useProfiles(): Resource<Page<Psychometrics>> {
  return useResource("psychometrics?limit=1000", touching("psychometrics"));
}

/** The agent's own snapshots and what Compositor has seen, up to the present, in order. */
export function useTrail({ id, readings }: Psychometrics): TrailPoint[] {
  const name = encodeURIComponent(id);
  const seen = useResource<RecordDetail>(
    `psychometrics/${name}`,
    ({ after }) => after?.kind === "psychometrics" && after.id === id,
  );
  const snapshots = useResource<Page<Observation>>(
    `observations?snapshotOf=${name}&limit=${TRAIL_LENGTH}`,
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
