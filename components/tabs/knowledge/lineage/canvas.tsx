import { type ReactNode, useRef, useState } from "react";
import { AgentName } from "@/components/records/format/tags";
import { agentTone } from "@/components/records/format/tones";
import { useSummary } from "@/components/records/live/provider";
import { Anchor } from "@/components/ui/anchor";
import { Pill } from "@/components/ui/pill";
import { colourOf, type Tone } from "@/components/ui/tone";
import { BOX, type Point } from "@/lib/lineage/layers";
import type { Drawing } from "@/lib/lineage/layout";
import type { Trace } from "@/lib/lineage/model";
import { isConfirmedLink, linkReasonOf } from "@/lib/lineage/wording";
import { useFocusHref } from "./focus";
import { usePanZoom } from "./use-pan-zoom";

const DASHES = "6 4";

export function Canvas({ drawing, traces }: { drawing: Drawing; traces: Trace[] }): ReactNode {
  const { width, height, boxes, arrows } = drawing;
  const frame = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const [pointed, setPointed] = useState<string | null>(null);
  // A box that is removed under the pointer sends no event to say that the pointer has left it.
  if (pointed && !boxes.some(({ decision }) => decision.id === pointed)) setPointed(null);
  const agents = useSummary("agents");
  const focusHref = useFocusHref();
  const focused = traces.map(({ id }) => id);
  const centre = ({ x, y }: Point): Point => ({
    x: x + BOX.width / 2,
    y: y + BOX.height / 2,
  });
  const first = boxes.find(({ decision }) => focused.includes(decision.id));
  const view = usePanZoom(frame, content, focused.join(), first ? centre(first) : { x: 0, y: 0 });
  const owners = [...new Set(boxes.flatMap(({ decision }) => decision.agent ?? []))];
  const toneOf = (agent: string | null): Tone =>
    owners.length > 1 ? agentTone(agents, agent) : "lilac";

  return (
    <figure
      aria-label="Decisions and their links"
      className="flex min-h-0 flex-auto flex-col gap-2"
    >
      <div
        ref={frame}
        data-pans
        className="relative min-h-72 flex-auto lg:min-h-40 cursor-grab touch-none overflow-clip"
      >
        <div ref={content} className="absolute origin-top-left" style={{ width, height }}>
          <svg aria-hidden width={width} height={height} fill="none" className="overflow-visible">
            <marker
              id="lineage-head"
              viewBox="0 0 8 8"
              refX="8"
              refY="4"
              markerWidth="8"
              markerHeight="8"
              markerUnits="userSpaceOnUse"
              orient="auto"
            >
              <path d="M0,0L8,4L0,8Z" fill={colourOf("muted")} />
            </marker>
            {arrows.map(({ edge, path }) => {
              const ends = [edge.childId, edge.parentId];
              const lit = ends.some((id) => (pointed ? id === pointed : focused.includes(id)));
              return (
                <path
                  key={ends.join()}
                  d={path}
                  stroke={colourOf(lit ? "orange" : "slate")}
                  strokeWidth={lit ? 2.5 : 1.5}
                  strokeDasharray={isConfirmedLink(edge) ? undefined : DASHES}
                  markerEnd="url(#lineage-head)"
                >
                  <title>{linkReasonOf(edge)}</title>
                </path>
              );
            })}
          </svg>
          {boxes.map(({ decision, lines, x, y }) => (
            <Anchor
              key={decision.id}
              href={focusHref(decision)}
              draggable={false}
              aria-label={decision.key}
              title={`${decision.key} (${decision.agent ?? "no agent"})`}
              aria-current={focused.includes(decision.id) || undefined}
              data-tone={focused.includes(decision.id) ? "ink" : toneOf(decision.agent)}
              onPointerEnter={() => setPointed(decision.id)}
              onPointerLeave={() => setPointed(null)}
              onFocus={({ target }) => {
                if (target.matches(":focus-visible")) view.centreOn(centre({ x, y }));
              }}
              className="key caps absolute flex flex-col justify-center overflow-clip rounded-l-full pr-2 text-right text-[16px] leading-[17px] tracking-normal whitespace-nowrap"
              style={{ left: x, top: y, ...BOX }}
            >
              {lines.map((line, place) => (
                <span key={place}>{line}</span>
              ))}
            </Anchor>
          ))}
        </div>
      </div>
      <figcaption className="flex flex-none flex-wrap items-center gap-x-1 gap-y-2">
        <span className="caption flex min-w-32 flex-1 flex-wrap gap-x-4">
          <span>Parents at the left</span>
          <LegendLine label="Stated or confirmed" />
          <LegendLine label="Inferred" dashes={DASHES} />
          {owners.length > 1 ? owners.map((name) => <AgentName key={name} name={name} />) : null}
        </span>
        <span className="flex gap-1">
          <Pill tone="slate" aria-label="Zoom out" onClick={() => view.scaleBy(0.8)}>
            Out
          </Pill>
          <Pill tone="slate" aria-label="Zoom in" onClick={() => view.scaleBy(1.25)}>
            In
          </Pill>
          <Pill tone="slate" onClick={view.fit}>
            Fit
          </Pill>
        </span>
      </figcaption>
    </figure>
  );
}

function LegendLine({ label, dashes }: { label: string; dashes?: string }): ReactNode {
  return (
    <span className="flex items-center gap-1">
      <svg aria-hidden width="26" height="2">
        <path d="M0,1H26" stroke="currentColor" strokeWidth="2" strokeDasharray={dashes} />
      </svg>
      {label}
    </span>
  );
}
