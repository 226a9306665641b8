import type { ReactNode } from "react";
import { useOpenHref } from "@/components/records/format/hrefs";
import { RowLink } from "@/components/records/format/record-row";
import { AgentName } from "@/components/records/format/tags";
import { useAddress } from "@/components/ui/address";
import { Anchor } from "@/components/ui/anchor";
import { Notice } from "@/components/ui/notice";
import {
  type Agreement,
  type Finding,
  PATTERNS,
  spreadOf,
  type Trajectory,
} from "@/lib/behaviour/model";
import { counted } from "@/lib/text/words";

export function Findings({
  findings,
  chosen,
}: {
  findings: Finding[];
  chosen: Finding | undefined;
}): ReactNode {
  const { hrefWith } = useAddress();
  return findings.map((finding) => (
    <RowLink
      key={finding.id}
      href={hrefWith({ finding: finding.id })}
      tone="rose"
      current={finding === chosen}
      title={finding.sign}
      corner={`${finding.rate.hits} of ${finding.rate.cases}`}
    >
      <span className="text-muted">
        <AgentName name={finding.agent} />, {spreadOf(finding)}. {PATTERNS[finding.pattern]}.
      </span>
    </RowLink>
  ));
}

export function Trajectories({ trajectories }: { trajectories: Trajectory[] }): ReactNode {
  const openHref = useOpenHref();
  return trajectories.map(({ name, total, episodes }) => (
    <div key={name} role="group" aria-label={name} className="pb-2">
      <p>
        {name}{" "}
        <span className="text-muted">
          {episodes.length < total ? `${episodes.length} of ` : ""}
          {counted(total, "episode")}
        </span>
      </p>
      <div className="flex flex-wrap items-end gap-0.5">
        {episodes.map(({ agent, record, evidence }) => {
          const words = `${agent}: ${evidence ?? "No pattern."}`;
          return (
            <Anchor
              key={record.id}
              href={openHref(record)}
              aria-label={words}
              title={words}
              data-tone={evidence ? "rose" : "slate"}
              className={`key w-2.5 ${evidence ? "h-6" : "h-3"}`}
            />
          );
        })}
      </div>
    </div>
  ));
}

export function Agreements({ agreements }: { agreements: Agreement[] }): ReactNode {
  const openHref = useOpenHref();
  return agreements.map(({ statement, parties, independent, shared }) => (
    <div key={statement} className="pb-2">
      <Notice
        tone={independent > 1 ? "good" : "warn"}
        title={
          independent > 1
            ? `${independent} separate sources stated`
            : shared.length > 0
              ? "Rests on one shared source"
              : "Not independently sourced"
        }
      >
        <p className="text-ink">{statement}</p>
        {shared.length > 0 ? <p>Shared: {shared.join("; ")}</p> : null}
        <p className="flex flex-wrap gap-x-3">
          {parties.map(({ agent, record }) => (
            <Anchor key={agent} href={openHref(record)} className="link">
              <AgentName name={agent} />
            </Anchor>
          ))}
        </p>
      </Notice>
    </div>
  ));
}
