"use client";

import type { ReactNode } from "react";
import { listHref } from "@/components/records/format/hrefs";
import { ROW_CHOICES } from "@/components/records/list/export-menu";
import { urlOf } from "@/components/records/live/api";
import { NotLoaded } from "@/components/records/live/not-loaded";
import { useSeesAllTiers, useSummary } from "@/components/records/live/provider";
import { useResource } from "@/components/records/live/use-resource";
import { Anchor } from "@/components/ui/anchor";
import { Aside, SplitScreen } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { kindInfoOf } from "@/lib/model/catalogue";
import { type Kind, KINDS } from "@/lib/model/record";
import { formatNumber, inWords } from "@/lib/text/words";

/** Asks the API for what the public would get, whoever is asking. */
const AS_PUBLIC = "audience=open";

function Row({ kind, open, all }: { kind: Kind; open: number; all: number | null }): ReactNode {
  const name = kindInfoOf(kind).noun[1];
  return (
    <tr className="border-b border-rule *:py-1">
      <th scope="row" className="text-left font-normal wrap-normal">
        <Anchor href={listHref(kind)} className="link">
          {inWords(name)}
        </Anchor>
      </th>
      <td className="pl-3 whitespace-nowrap">{formatNumber(open)}</td>
      <td className="pl-3 whitespace-nowrap text-muted">
        {all === null ? "unknown" : formatNumber(Math.max(0, all - open))}
      </td>
      <td className="pl-3 sm:w-0 md:pl-6">
        <span data-tone="lilac" className="flex justify-end gap-1 max-sm:flex-wrap">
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
        </span>
      </td>
    </tr>
  );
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
  const published = KINDS.filter((kind) => open[kind]);
  const withheld = KINDS.filter((kind) => counts[kind] && !open[kind]);
  return (
    <Panel
      title="Fit to publish"
      tone="blue"
      note="The public and shared tiers only, whatever your own role. Messages go without their subjects and bodies, and nothing goes with a path, a facet or a note."
    >
      <NotLoaded problem={problem} answer={data} />
      {published.length > 0 ? (
        <table data-primary className="w-full text-right tabular-nums">
          <thead className="caps text-label whitespace-nowrap text-muted *:*:font-normal">
            <tr className="border-b border-rule *:py-1 *:not-first:pl-3">
              <th className="text-left">Kind</th>
              <th>Goes out</th>
              <th>Withheld</th>
              <th>Download</th>
            </tr>
          </thead>
          <tbody data-rows>
            {published.map((kind) => (
              <Row
                key={kind}
                kind={kind}
                open={open[kind] ?? 0}
                all={seesAll ? (counts[kind] ?? 0) : null}
              />
            ))}
          </tbody>
        </table>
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

function ShellCommand({ children }: { children: string }): ReactNode {
  return (
    <code className="rounded-2xl bg-well p-3 select-all">
      {/* A line must not break within a flag. */}
      {children.split(/(?<= )/).map((word, place) => (
        <span key={place} className="inline-block whitespace-pre">
          {word}
        </span>
      ))}
    </code>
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
          <ShellCommand>
            compositor export AGENT_FOLDER --profile release --output release.db
          </ShellCommand>
        </Panel>
        <Panel
          title="As a live console"
          tone="lilac"
          note="Anyone who reaches it reads these same tiers, and nobody can act. Put a proxy in front for TLS."
        >
          <ShellCommand>
            compositor MESH_FOLDER --public --read-only --allow-host YOUR_DOMAIN
          </ShellCommand>
        </Panel>
        <Notice title="Read it before you publish it" tone="warn">
          Tiers apply by table. Whatever an agent wrote in a public or shared table goes out with
          that table.
        </Notice>
      </Aside>
    </SplitScreen>
  );
}
