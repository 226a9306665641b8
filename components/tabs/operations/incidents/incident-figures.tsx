import type { ReactNode } from "react";
import { listHref, useOpenHref } from "@/components/records/format/hrefs";
import { withFilters } from "@/components/records/format/list-params";
import { fullTime } from "@/components/records/format/time-words";
import { useLive } from "@/components/records/live/provider";
import { Figure, type FigureProps, Figures } from "@/components/ui/figure";
import { countedIn, recurrenceInWords, type SpannedIncident } from "@/lib/model/kinds/incidents";
import { dollarsInWords, formatNumber } from "@/lib/text/words";
import { momentAfter, spanInWords } from "@/lib/time/moment";
import { incidentFilters } from "./incident-filters";

function costOf({ cost, costUsd }: SpannedIncident): Pick<FigureProps, "value" | "detail"> {
  if (costUsd !== null)
    return { value: dollarsInWords(costUsd), detail: "for the runs that started" };
  if (cost === null) return { value: null, detail: "no run in it states a cost" };
  return { value: formatNumber(cost), detail: "budget units, for the runs that started" };
}

export function IncidentFigures({ incident }: { incident: SpannedIncident }): ReactNode {
  const { type, at, endedAt, lastAt, count, recursEveryMs } = incident;
  const zone = useLive((state) => state.zone);
  const now = useLive((state) => state.now);
  const recordHref = useOpenHref()(incident);
  const during = incidentFilters(incident, at, momentAfter(1, Date.parse(lastAt)));
  const noun = countedIn(incident);
  const countHrefs: Record<string, string> = {
    "failed-runs": listHref("runs", withFilters(during, { failed: "true" })),
    "halt-loop": listHref("messages", withFilters(during, { type: "halt" })),
  };
  return (
    <Figures long>
      <Figure
        href={recordHref}
        tone={endedAt === null ? "bad" : "blue"}
        label={endedAt === null ? "Going on" : "Lasted"}
        value={spanInWords((endedAt === null ? now : Date.parse(endedAt)) - Date.parse(at))}
        detail={`from ${fullTime(at, zone)}`}
      />
      {noun === null ? null : (
        <Figure
          href={countHrefs[type ?? ""] ?? recordHref}
          tone="peach"
          label={count === 1 ? noun : `${noun}s`}
          value={formatNumber(count)}
          detail={
            recursEveryMs === null
              ? `the last on ${fullTime(lastAt, zone)}`
              : `it ${recurrenceInWords(recursEveryMs)}`
          }
        />
      )}
      <Figure
        href={listHref("runs", withFilters(during, { started: "true" }))}
        tone="orange"
        label="Cost"
        {...costOf(incident)}
      />
    </Figures>
  );
}
