"use client";

import { type ReactNode, useMemo, useState } from "react";
import { Body } from "@/components/records/format/body";
import { LongText } from "@/components/records/format/long-text";
import { Notice } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { SegmentButton } from "@/components/ui/segment";
import type { Json } from "@/lib/model/base";

/** A longer body could have too many parts to lay out, so it is only shown raw. */
const LONGEST_FORMATTED = 100_000;

interface BodyPanelProps {
  title: string;
  body: Json;
  /** The text of the file that the body came from. If given, it is the raw view. */
  file?: string | null;
  /** Further fields that the agent will read, shown after the body. */
  others?: Json;
  /** Opens in the raw view, for a body that only the raw view shows in full. */
  startsRaw?: boolean;
  whyNoBody?: string | null;
}

/** An agent's text, formatted or raw. */
export function BodyPanel({
  title,
  body,
  file = null,
  others = null,
  startsRaw = false,
  whyNoBody,
}: BodyPanelProps): ReactNode {
  const [chosen, setChosen] = useState<boolean | null>(null);
  const written = useMemo(() => {
    if (file !== null) return file;
    if (others !== null) return JSON.stringify(body === null ? others : [body, others], null, 2);
    return typeof body === "string" ? body : JSON.stringify(body, null, 2);
  }, [body, file, others]);
  const formattable = written.length <= LONGEST_FORMATTED;
  const raw = !formattable || (chosen ?? startsRaw);

  return (
    <Panel
      title={title}
      tone="peach"
      controls={
        formattable ? (
          <SegmentButton
            tone={raw ? "ink" : "sand"}
            aria-pressed={raw}
            onClick={() => setChosen(!raw)}
          >
            Raw
          </SegmentButton>
        ) : null
      }
    >
      {raw ? (
        <pre className="bg-well p-2 font-mono">
          <LongText text={written} />
        </pre>
      ) : (
        <>
          {body === null ? (
            <Notice title="No body">{whyNoBody ?? "It has no text beside its subject."}</Notice>
          ) : (
            <Body value={body} />
          )}
          {others === null ? null : (
            <div className="border-t border-rule pt-3">
              <h3 className="caps mb-2 text-label text-sand">The rest of the message</h3>
              <Body value={others} depth={1} />
            </div>
          )}
        </>
      )}
    </Panel>
  );
}
