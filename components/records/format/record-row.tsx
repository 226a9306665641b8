"use client";

import clsx from "clsx";
import { memo, type ReactNode } from "react";
import { Anchor } from "@/components/ui/anchor";
import type { Tone } from "@/components/ui/tone";
import { kindInfoOf, titleOf } from "@/lib/model/catalogue";
import type { MeshRecord } from "@/lib/model/record";
import { cutTo, LONGEST } from "@/lib/text/cut";
import { momentOf } from "@/lib/time/moment";
import { useOpenHref } from "./hrefs";
import { Tags } from "./tags";
import { Time } from "./time";
import { useAgentTone } from "./tones";

interface RowLinkProps {
  href: string;
  tone: Tone;
  current?: boolean;
  title: ReactNode;
  /** What is shown at the right of the title. */
  corner: ReactNode;
  children: ReactNode;
}

/** The shape of every row. `j` and `k` move among the rows inside one `data-rows`. */
export function RowLink({ href, tone, current, title, corner, children }: RowLinkProps): ReactNode {
  return (
    <Anchor
      data-row
      href={href}
      aria-current={current || undefined}
      data-tone={current ? "ink" : tone}
      className={clsx(
        "stripe flex flex-col gap-0.5 py-1.5 pr-2 hover:bg-well focus-visible:bg-well",
        current && "bg-well",
      )}
    >
      <span className="flex justify-between gap-3">
        <span className="line-clamp-3 font-medium">{title}</span>
        <span className="caption flex-none">{corner}</span>
      </span>
      {children}
    </Anchor>
  );
}

interface RecordRowProps {
  record: MeshRecord;
  showKind?: boolean;
  brief?: boolean;
  /** Replaces the line that the record's kind shows under the title. */
  detail?: string;
  /** By default a row opens its record in the drawer. */
  href?: string;
  current?: boolean;
  /** These replace the title and the line under it, for a row that draws its own. */
  title?: ReactNode;
  children?: ReactNode;
}

/** Memoised, since a list is drawn again with every change to its total. */
export const RecordRow = memo(function RecordRow(props: RecordRowProps): ReactNode {
  const { record, showKind, brief, href, current, title, children } = props;
  const openHref = useOpenHref();
  const at = momentOf(record);
  const tone = useAgentTone(record.agent);
  const detail = props.detail ?? (brief ? null : kindInfoOf(record.kind).row(record).detail);
  return (
    <RowLink
      href={href ?? openHref(record)}
      tone={tone}
      current={current}
      title={title ?? cutTo(titleOf(record), LONGEST.line)}
      corner={at ? <Time at={at} /> : null}
    >
      {children ??
        (detail ? (
          <span className="line-clamp-2 text-muted">{cutTo(detail, LONGEST.line)}</span>
        ) : null)}
      <Tags record={record} showKind={showKind} brief={brief} />
    </RowLink>
  );
});
