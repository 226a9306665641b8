"use client";

import clsx from "clsx";
import { type ReactNode, useState } from "react";
import { agentHref, listHref } from "@/components/records/format/hrefs";
import { NoData } from "@/components/records/format/no-data";
import { useHasTimeRange } from "@/components/records/format/time-range";
import { agentTone } from "@/components/records/format/tones";
import { useSummary } from "@/components/records/live/provider";
import { Anchor, useNavigate } from "@/components/ui/anchor";
import { PlainTable } from "@/components/ui/charts/plain-table";
import { useTableToggle } from "@/components/ui/charts/table-toggle";
import { Panel } from "@/components/ui/panel";
import type { Link } from "@/lib/live/summary";
import { counted, formatNumber } from "@/lib/text/words";
import { Packets } from "./packets";
import { layOut, svgPathOf, type TopologyNode } from "./topology-layout";

interface TopologyProps {
  links: Link[];
  /**
   * The links that decide the layout, so that nodes keep still while `links` changes. A node
   * with no link in `links` is grey.
   */
  layoutLinks?: Link[];
  /** Extra filters for the list of messages that a route links to. */
  within?: Record<string, string>;
  controls?: ReactNode;
  note?: ReactNode;
  /** Draws the packets that move along the routes. */
  packets?: (nodes: Map<string, TopologyNode>) => ReactNode;
}

function hrefOf({ from, to }: Link, within: TopologyProps["within"]): string {
  return listHref("messages", { ...within, from, to });
}

function routeName({ from, to }: Link): string {
  return `${from} to ${to}`;
}

/** The whole mesh, or the routes to and from one agent. */
export function Topology({ around }: { around?: string }): ReactNode {
  const all = useSummary("links");
  const hasRange = useHasTimeRange();
  const own = around ? all.filter(({ from, to }) => from === around || to === around) : undefined;
  return (
    <TopologyPanel
      links={own ?? all}
      layoutLinks={own}
      note={hasRange ? "The time range does not apply here." : null}
      packets={(nodes) => <Packets nodes={nodes} />}
    />
  );
}

export function TopologyPanel({ controls, note, ...props }: TopologyProps): ReactNode {
  const { links, layoutLinks = links, within } = props;
  const [asTable, toggle] = useTableToggle("Topology");
  return (
    <Panel
      title="Topology"
      tone="orange"
      note={note}
      controls={
        <>
          {controls}
          {toggle}
        </>
      }
    >
      {layoutLinks.length === 0 ? (
        <NoData>A route appears when one party writes to another.</NoData>
      ) : asTable ? (
        <Routes links={links} within={within} />
      ) : (
        <Diagram {...props} />
      )}
    </Panel>
  );
}

function Routes({ links, within }: Pick<TopologyProps, "links" | "within">): ReactNode {
  const rows = links.map((link) => [
    <Anchor key="route" href={hrefOf(link, within)} className="link">
      {routeName(link)}
    </Anchor>,
    formatNumber(link.messages),
  ]);
  return <PlainTable numeric heads={["route", "messages"]} rows={rows} />;
}

function Diagram({ links, layoutLinks, within, packets }: TopologyProps): ReactNode {
  const agents = useSummary("agents");
  const navigate = useNavigate();
  const [highlighted, setHighlighted] = useState<string | null>(null);
  const known = agents.toSorted((a, b) => a.colour - b.colour).map(({ id }) => id);
  const placed = known.filter(
    (id) => layoutLinks?.some(({ from, to }) => id === from || id === to) ?? true,
  );
  const nodes = new Map(layOut(placed, layoutLinks ?? links).map((node) => [node.name, node]));
  const active = new Set(links.flatMap(({ from, to }) => [from, to]));
  const longest = Math.max(...[...nodes.keys()].map((name) => name.length));
  const drawn = links.filter(({ from, to }) => nodes.has(from) && nodes.has(to));
  const parties = new Set([...placed, ...active]).size;
  const heaviest = drawn.reduce((most, { messages }) => Math.max(most, messages), 0);

  return (
    <figure className="flex flex-1 flex-col gap-2">
      <div
        className="relative min-h-56 flex-1"
        // The widest label reaches 7rem beyond the ellipse.
        style={{ marginInline: `min(${longest * 0.45 + 0.5}rem, 7rem)` }}
      >
        <svg
          aria-hidden
          viewBox="0 0 100 100"
          preserveAspectRatio="none"
          className="absolute inset-0 size-full overflow-visible fill-none"
        >
          <circle
            cx="50"
            cy="50"
            r="50"
            vectorEffect="non-scaling-stroke"
            className="stroke-rule stroke-2"
          />
          {drawn
            .toSorted((a, b) => b.messages - a.messages)
            .map((link) => {
              const from = nodes.get(link.from);
              const to = nodes.get(link.to);
              if (!from || !to || from === to) return null;
              const lit = highlighted === link.from || highlighted === link.to;
              return (
                <path
                  key={`${link.from} ${link.to}`}
                  d={svgPathOf(from, to)}
                  data-tone={agentTone(agents, link.from)}
                  vectorEffect="non-scaling-stroke"
                  strokeWidth={(1 + (4 * link.messages) / heaviest).toFixed(1)}
                  onClick={() => navigate(hrefOf(link, within))}
                  className={clsx(
                    "cursor-pointer stroke-tone hover:opacity-100",
                    highlighted === null ? "opacity-85" : !lit && "opacity-10",
                  )}
                >
                  <title>{`${routeName(link)}: ${counted(link.messages, "message")}`}</title>
                </path>
              );
            })}
        </svg>
        {packets?.(nodes)}
        {[...nodes.values()].map(({ name, x, y }) => (
          <Anchor
            key={name}
            href={known.includes(name) ? agentHref(name) : listHref("messages", { agent: name })}
            title={name}
            data-tone={layoutLinks && !active.has(name) ? "slate" : agentTone(agents, name)}
            onPointerEnter={() => setHighlighted(name)}
            onPointerLeave={() => setHighlighted(null)}
            onFocus={() => setHighlighted(name)}
            onBlur={() => setHighlighted(null)}
            style={{ left: `${x}%`, top: `${y}%` }}
            className={clsx(
              "key caps absolute w-max max-w-33 min-w-16 -translate-y-1/2 rounded-full px-2.5 py-1 text-center leading-4 ring-4 ring-black",
              x < 50 ? "ml-5 -translate-x-full" : "-ml-5",
            )}
          >
            <span className="line-clamp-2">{name}</span>
          </Anchor>
        ))}
      </div>
      <figcaption className="caption text-center">
        {nodes.size < parties ? `Busiest ${nodes.size} of ${parties}. ` : null}
        Colour: sender. Widest route: {counted(heaviest, "message")}
      </figcaption>
    </figure>
  );
}
