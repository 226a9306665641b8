"use client";

import type { ReactNode } from "react";
import { kindInfoOf } from "@/lib/model/catalogue";
import type { MeshRecord } from "@/lib/model/record";
import { cutTo } from "@/lib/text/cut";
import { Time } from "./time";
import { useAgentTone } from "./tones";

const MOST_NAMED = 8;
const LONGEST_TAG = 80;

export function AgentName({ name }: { name: string }): ReactNode {
  const tone = useAgentTone(name);
  return (
    <span data-tone={tone} className="text-tone">
      {cutTo(name, LONGEST_TAG)}
    </span>
  );
}

function Parties({ record }: { record: MeshRecord }): ReactNode {
  if (record.kind === "agents" || record.agent === null) return null;
  const to = record.kind === "messages" ? record.to : [];
  return (
    <span>
      <AgentName name={record.agent} />
      {to.slice(0, MOST_NAMED).map((name, index) => (
        <span key={name}>
          {index === 0 ? " to " : ", "}
          <AgentName name={name} />
        </span>
      ))}
      {to.length > MOST_NAMED ? " and others" : null}
    </span>
  );
}

interface TagsProps {
  record: MeshRecord;
  showKind?: boolean;
  /** Shows only the coloured tags, which are those that report a state. */
  brief?: boolean;
}

/** A record's agent and recipients, followed by its tags. */
export function Tags({ record, showKind, brief }: TagsProps): ReactNode {
  const { tags } = kindInfoOf(record.kind).row(record);
  return (
    <span className="caption flex flex-wrap gap-x-3 text-prose">
      {showKind && record.kind !== "messages" ? (
        <span className="text-ink">{kindInfoOf(record.kind).noun[0]}</span>
      ) : null}
      <Parties record={record} />
      {"hiddenText" in record && record.hiddenText.length > 0 ? (
        <span className="text-warn">hidden text</span>
      ) : null}
      {tags.map((tag, index) =>
        tag && (tag.tone || !brief) ? (
          <span key={index} data-tone={tag.tone ?? "muted"} className="text-tone">
            {cutTo(tag.text, LONGEST_TAG)} {tag.at ? <Time at={tag.at} form="relative" /> : null}
          </span>
        ) : null,
      )}
    </span>
  );
}
