"use client";

import clsx from "clsx";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { guideOf } from "@/components/records/format/guide";
import { OPEN } from "@/components/records/format/hrefs";
import { listParamsOf } from "@/components/records/format/list-params";
import { NoData } from "@/components/records/format/no-data";
import { RecordRow } from "@/components/records/format/record-row";
import { useWithinRange } from "@/components/records/format/time-range";
import { editAddress, type Edits, useAddress } from "@/components/ui/address";
import { useDisplay } from "@/components/ui/display/document";
import { Failure, Loading } from "@/components/ui/notice";
import { Panel, type PanelProps } from "@/components/ui/panel";
import { Segment, SegmentButton } from "@/components/ui/segment";
import type { ListName } from "@/lib/list/name";
import type { QueryString } from "@/lib/list/query";
import { isKind, type MeshRecord } from "@/lib/model/record";
import { formatNumber } from "@/lib/text/words";
import { Chips } from "./chips";
import { ExportMenu, ROW_CHOICES } from "./export-menu";
import { PinForm } from "./pin-form";
import { Scroller } from "./scroller";
import { Toolbar } from "./toolbar";
import { useList } from "./use-list";

export interface RecordListProps extends Omit<PanelProps, "children"> {
  list: ListName;
  /** The list's prefix in the address. Give one when a page has two lists of one kind. */
  name?: string;
  /** The default query. Parameters in the address override it. */
  base?: QueryString;
  /** This is the list that `j` and `k` enter first. */
  primary?: boolean;
  /** New rows appear by themselves while nobody is reading. */
  flows?: boolean;
  /** Hides the controls for search, filters and sorting. */
  plain?: boolean;
  /** Shows the kind's standard description under the title, in place of a `note`. */
  explained?: boolean;
  /** What to say when `base` alone finds nothing. By default, the text says what would fill it. */
  empty?: { title: string; text?: string };
  row?: (record: MeshRecord) => ReactNode;
}

/** Any list of the API, live, with its search, filters and order in the address. */
export function RecordList(props: RecordListProps): ReactNode {
  const { list, name = list, title } = props;
  const address = useAddress();
  const own = listParamsOf(name, address.params);
  const merged = new URLSearchParams(props.base);
  for (const key of own.keys()) merged.delete(key);
  for (const [key, value] of own) merged.append(key, value);
  const params = useWithinRange(merged);
  const search = params.toString();

  const body = useRef<HTMLDivElement>(null);
  const scroller = useRef<HTMLDivElement>(null);
  const [scrolled, setScrolled] = useState(false);
  const [hovered, setHovered] = useState(false);
  const [focused, setFocused] = useState(false);
  const reading = scrolled || hovered || focused || address.params.has(OPEN);
  const { wall } = useDisplay();
  const usualPace = wall || props.flows ? "flowing" : "idle";
  const pace = reading && !wall ? "held" : usualPace;
  const { rows, problem, loadMore, reveal } = useList(list, search, pace);
  const arrivals = rows ? rows.waiting.length + rows.overflow : 0;

  // Scroll the list into view when its query changes: on a phone, the chart that filtered it may be
  // far away.
  const seen = useRef(search);
  useEffect(() => {
    if (seen.current === search) return;
    seen.current = search;
    scroller.current?.scrollTo({ top: 0 });
    if (document.activeElement?.closest("input, [role=dialog]")) return;
    body.current?.scrollIntoView({ block: "nearest" });
  }, [search]);

  function edit(edits: Edits, how?: "push" | "replace"): void {
    const named = Object.entries(edits).map(([key, value]) => [`${name}.${key}`, value] as const);
    editAddress(Object.fromEntries(named), how);
  }

  const isInRange = params.size > merged.size;
  const { about, fills, inRange } = guideOf(list);
  const note = props.explained ? about : props.note;
  const narrowed = [...own.keys()].some((key) => key !== "sort") || isInRange;
  const empty = narrowed
    ? { title: "Nothing matches", text: "Change the search or the time range, or remove a filter." }
    : { title: "No data", text: fills, ...props.empty };

  return (
    <Panel
      title={title}
      tone={props.tone}
      note={isInRange ? (inRange ?? note) : note}
      className={clsx("lg:min-h-0", props.className)}
      controls={
        <>
          {arrivals > 0 ? (
            <SegmentButton
              tone="ink"
              className="rounded-full"
              onClick={() => {
                reveal();
                scroller.current?.scrollTo({ top: 0 });
              }}
            >
              {formatNumber(arrivals)} new
            </SegmentButton>
          ) : null}
          {rows ? (
            <Segment data-total>
              {formatNumber(rows.total)}
              {rows.totalIsExact ? "" : "+"}
            </Segment>
          ) : null}
          {props.controls}
          {rows?.total || (rows && !props.plain) ? (
            <ExportMenu of={title} choices={ROW_CHOICES} path={`export/${list}`} params={params}>
              <PinForm name={title} pinned={{ list: { name: list, query: search } }} />
            </ExportMenu>
          ) : null}
        </>
      }
    >
      {props.plain ? null : <Toolbar list={list} title={title} params={params} onEdit={edit} />}
      <Chips params={own} onEdit={edit} />
      {problem ? <Failure title="This list could not be read">{problem.message}</Failure> : null}
      <div
        ref={body}
        data-primary={props.primary || undefined}
        className="relative flex min-h-12 flex-auto flex-col"
        onPointerEnter={() => setHovered(true)}
        onPointerLeave={() => setHovered(false)}
      >
        {rows?.shown.length === 0 ? <NoData title={empty.title}>{empty.text}</NoData> : null}
        {!rows && !problem ? <Loading /> : null}
        <div className="contents" onFocus={() => setFocused(true)} onBlur={() => setFocused(false)}>
          <Scroller
            ref={scroller}
            label={title}
            rows={rows?.shown ?? []}
            total={rows?.total ?? 0}
            onScrolled={setScrolled}
            onNearEnd={loadMore}
          >
            {({ record }) =>
              props.row?.(record) ?? <RecordRow record={record} showKind={!isKind(list)} />
            }
          </Scroller>
        </div>
      </div>
    </Panel>
  );
}
