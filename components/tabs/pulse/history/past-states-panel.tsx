import type { ReactNode } from "react";
import { useOpenHref } from "@/components/records/format/hrefs";
import { agentTone } from "@/components/records/format/tones";
import { useSummary } from "@/components/records/live/provider";
import { Anchor } from "@/components/ui/anchor";
import { Panel } from "@/components/ui/panel";
import type { HistoryPart, ObservedState } from "@/lib/history/model";
import { stateTone } from "@/lib/model/tags";
import { formatNumber } from "@/lib/text/words";
import { BasisTag } from "./basis";

interface PastStatesPanelProps {
  title: string;
  part: HistoryPart<ObservedState[]>;
  /** What to say when there were no such records at that moment. */
  none: string;
}

export function PastStatesPanel({ title, part, none }: PastStatesPanelProps): ReactNode {
  const openHref = useOpenHref();
  const agents = useSummary("agents");
  return (
    <Panel title={title} tone="sand" className="gap-2!" controls={<BasisTag basis={part.basis} />}>
      {part.basis === "none" ? (
        <p className="text-muted first-letter:uppercase">{part.why}.</p>
      ) : part.value.length === 0 ? (
        <p className="text-muted">{none}</p>
      ) : (
        <ul data-rows className="flex flex-col gap-1">
          {part.value.map((reading) => (
            <li key={reading.id}>
              <Anchor
                data-row
                href={openHref(reading)}
                data-tone={agentTone(agents, reading.agent)}
                className="stripe flex justify-between gap-3 py-0.5 hover:bg-well"
              >
                <span className="line-clamp-2">{reading.title}</span>
                <span
                  data-tone={stateTone(reading.state) ?? "ink"}
                  className="caption flex-none text-tone"
                >
                  {reading.state}
                </span>
              </Anchor>
            </li>
          ))}
        </ul>
      )}
      {part.basis === "reconstructed" && part.untimed > 0 ? (
        <p className="text-muted">
          {formatNumber(part.untimed)} more began or closed at an unknown time.
        </p>
      ) : null}
      {part.basis === "reconstructed" && part.sameDay > 0 ? (
        <p className="text-muted">
          For {formatNumber(part.sameDay)} more, only that day’s date is known.
        </p>
      ) : null}
    </Panel>
  );
}
