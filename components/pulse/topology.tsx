"use client";

import clsx from "clsx";
import { type ReactNode, useState } from "react";
import { tally } from "@/components/charts/chart";
import { ChartTable } from "@/components/charts/chart-table";
import { useTableToggle } from "@/components/charts/table-toggle";
import { Anchor, useGo } from "@/components/lcars/anchor";
import { Notice } from "@/components/lcars/notice";
import { Panel } from "@/components/lcars/panel";
import { useSummary } from "@/components/live/provider";
import { agentHref, listHref } from "@/components/record/hrefs";
import { agentTone } from "@/components/record/tones";
import { counted } from "@/components/record/words";
import type { Link } from "@/lib/summary";
import { Packets } from "./packets";
import { layOut, MOST_STATIONS, pathOf } from "./topology-layout";

const hrefOf = ({ from, to }: Link): string => listHref("messages", { from, to });

export function Topology(): ReactNode {
  const links = useSummary("links");
  const [asTable, toggle] = useTableToggle("Topology");
  const rows = links.map((link) => ({
    label: `${link.from} to ${link.to}`,
    href: hrefOf(link),
    count: link.messages,
  }));
  return (
    <Panel title="Topology" tone="orange" controls={toggle}>
      {links.length === 0 ? (
        <Notice title="No data">A route appears when one party writes to another.</Notice>
      ) : asTable ? (
        <ChartTable chart={tally({ category: "route", unit: "messages", tone: "orange" }, rows)} />
      ) : (
        <Diagram links={links} />
      )}
    </Panel>
  );
}

function Diagram({ links }: { links: Link[] }): ReactNode {
  const agents = useSummary("agents");
  const go = useGo();
  const [singled, setSingled] = useState<string | null>(null);
  const known = agents.toSorted((a, b) => a.colour - b.colour).map(({ id }) => id);
  const stations = new Map(layOut(known, links).map((station) => [station.name, station]));
  const longest = Math.max(...[...stations.keys()].map((name) => name.length));
  const heaviest = links.reduce((most, { messages }) => Math.max(most, messages), 1);

  return (
    <figure className="flex flex-1 flex-col gap-2">
      <div
        className="relative flex-1"
        style={{
          marginInline: `min(${longest * 0.45 + 0.5}rem, 6.5rem)`,
          minHeight: `${Math.max(14, stations.size)}rem`,
        }}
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
          {links
            .toSorted((a, b) => b.messages - a.messages)
            .map((link) => {
              const from = stations.get(link.from);
              const to = stations.get(link.to);
              if (!from || !to || from === to) return null;
              const lit = singled === link.from || singled === link.to;
              return (
                <path
                  key={`${link.from} ${link.to}`}
                  d={pathOf(from, to)}
                  data-tone={agentTone(agents, link.from)}
                  vectorEffect="non-scaling-stroke"
                  strokeWidth={(1 + (4 * link.messages) / heaviest).toFixed(1)}
                  onClick={() => go(hrefOf(link))}
                  className={clsx(
                    "cursor-pointer stroke-tone hover:opacity-100",
                    singled === null ? "opacity-85" : !lit && "opacity-10",
                  )}
                >
                  <title>{`${link.from} to ${link.to}: ${counted(link.messages, "message")}`}</title>
                </path>
              );
            })}
        </svg>
        <Packets stations={stations} />
        {[...stations.values()].map(({ name, x, y }) => (
          <Anchor
            key={name}
            href={known.includes(name) ? agentHref(name) : listHref("messages", { agent: name })}
            title={name}
            data-tone={agentTone(agents, name)}
            onPointerEnter={() => setSingled(name)}
            onPointerLeave={() => setSingled(null)}
            onFocus={() => setSingled(name)}
            onBlur={() => setSingled(null)}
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
      <figcaption className="caps text-center font-normal tracking-wider text-muted">
        {stations.size === MOST_STATIONS ? `The ${MOST_STATIONS} busiest. ` : null}
        Colour: sender. Widest route: {counted(heaviest, "message")}
      </figcaption>
    </figure>
  );
}
