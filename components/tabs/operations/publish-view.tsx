"use client";

import type { ReactNode } from "react";
import { listHref } from "@/components/records/format/hrefs";
import { ROW_CHOICES } from "@/components/records/list/export-menu";
import { urlOf } from "@/components/records/live/api";
import { NotLoaded } from "@/components/records/live/not-loaded";
import { useSeesAllTiers, useSummary } from "@/components/records/live/provider";
import { useResource } from "@/components/records/live/use-resource";
import { Anchor } from "@/components/ui/anchor";
import { PlainTable } from "@/components/ui/charts/plain-table";
import { Aside, SplitScreen } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { ShellCommands } from "@/components/ui/shell-commands";
import { kindInfoOf } from "@/lib/model/catalogue";
import { type Kind, KINDS } from "@/lib/model/record";
import { formatNumber, inWords } from "@/lib/text/words";

/** Asks the API for what the public would get, whoever is asking. */
const AS_PUBLIC = "audience=open";

function rowOf(kind: Kind, open: number, all: number | null): ReactNode[] {
  const name = kindInfoOf(kind).noun[1];
  return [
    <Anchor key="kind" href={listHref(kind)} className="link wrap-normal">
      {inWords(name)}
    </Anchor>,
    formatNumber(open),
    all === null ? "unknown" : formatNumber(Math.max(0, all - open)),
    <span key="downloads" data-tone="lilac" className="flex justify-end gap-1 max-sm:flex-wrap">
      {ROW_CHOICES.map(([format, label], place) => (
        <a
          key={format}
          download
          data-row={place === 0 || undefined}
          href={urlOf("GET export/{list}", {
            list: kind,
            query: `${AS_PUBLIC}&format=${format}`,
          })}
          aria-label={`${label} of ${name}`}
          className="key caps px-2 py-0.5 text-label whitespace-nowrap first:rounded-l-full last:rounded-r-full max-sm:rounded-full md:px-3"
        >
          {label}
        </a>
      ))}
    </span>,
  ];
}

function Downloads(): ReactNode {
  const counts = useSummary("counts");
  const seesAll = useSeesAllTiers();
  const { data, problem } = useResource(
    "GET summary",
    { query: AS_PUBLIC },
    ({ before, after }) => before?.tier !== after?.tier,
  );
  const open = data?.summary.counts ?? {};
  const rows = KINDS.filter((kind) => open[kind]).map((kind) =>
    rowOf(kind, open[kind] ?? 0, seesAll ? (counts[kind] ?? 0) : null),
  );
  const withheld = KINDS.filter((kind) => counts[kind] && !open[kind]);
  return (
    <Panel
      title="Fit to publish"
      tone="blue"
      note="The public and shared tiers only, whatever your own role. Messages go without their subjects and bodies, and nothing goes with a path, a facet or a note."
    >
      <NotLoaded problem={problem} answer={data} />
      {rows.length > 0 ? (
        <div data-rows>
          <PlainTable
            whole
            numeric
            heads={["Kind", "Goes out", "Withheld", "Download"]}
            rows={rows}
          />
        </div>
      ) : data ? (
        <Notice title="Everything is private">
          A table is private until its agent’s table_visibility gives it another tier.
        </Notice>
      ) : null}
      {data && withheld.length > 0 ? (
        <Notice title="Withheld entirely">
          {inWords(withheld.map((kind) => kindInfoOf(kind).noun[1]).join(", "))}.
        </Notice>
      ) : null}
    </Panel>
  );
}

export function PublishView(): ReactNode {
  return (
    <SplitScreen>
      <Aside>
        <Downloads />
      </Aside>
      <Aside>
        <Panel
          title="As a database"
          tone="peach"
          note="One agent’s state.db, built afresh without its private tables."
        >
          <ShellCommands
            lines={["compositor export AGENT_FOLDER --profile release --output release.db"]}
          />
        </Panel>
        <Panel
          title="As a live console"
          tone="lilac"
          note="Anyone who reaches it reads these same tiers, and nobody can act. Put a proxy in front for TLS."
        >
          <ShellCommands
            lines={["compositor MESH_FOLDER --public --read-only --allow-host YOUR_DOMAIN"]}
          />
        </Panel>
        <Notice title="Read it before you publish it" tone="warn">
          Tiers apply by table. Whatever an agent wrote in a public or shared table goes out with
          that table.
        </Notice>
      </Aside>
    </SplitScreen>
  );
}
