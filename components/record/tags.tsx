"use client";

import type { ReactNode } from "react";
import { useLive } from "@/components/live/provider";
import { entryOf } from "@/lib/catalogue";
import type { MeshRecord } from "@/lib/model/record";
import { factsOf } from "./row-facts";
import { Time } from "./time";
import { agentTone } from "./tones";

export function AgentName({ name }: { name: string }): ReactNode {
  const tone = useLive(({ summary }) => agentTone(summary.agents, name));
  return (
    <span data-tone={tone} className="text-tone">
      {name}
    </span>
  );
}

function Parties({ record }: { record: MeshRecord }): ReactNode {
  if (record.kind === "agents" || record.agent === null) return null;
  const to = record.kind === "messages" ? record.to : [];
  return (
    <span>
      <AgentName name={record.agent} />
      {to.map((name, index) => (
        <span key={name}>
          {index === 0 ? " to " : ", "}
          <AgentName name={name} />
        </span>
      ))}
    </span>
  );
}

interface TagsProps {
  record: MeshRecord;
  showKind?: boolean;
  /** Only the tags that have a colour, and so a state to tell. */
  brief?: boolean;
}

/** Whose a record is, and its facts in a few words each. */
export function Tags({ record, showKind, brief }: TagsProps): ReactNode {
  const { tags } = factsOf(record.kind, record);
  return (
    <span className="caps flex flex-wrap gap-x-3 text-prose font-normal tracking-wider text-muted">
      {showKind && record.kind !== "messages" ? (
        <span className="text-ink">{entryOf(record.kind).noun[0]}</span>
      ) : null}
      <Parties record={record} />
      {tags.map((tag, index) =>
        tag && (tag.tone || !brief) ? (
          <span key={index} data-tone={tag.tone ?? "muted"} className="text-tone">
            {tag.text} {tag.at ? <Time at={tag.at} form="relative" /> : null}
          </span>
        ) : null,
      )}
    </span>
  );
}
