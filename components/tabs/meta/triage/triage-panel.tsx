"use client";

import { type ReactNode, useRef, useState } from "react";
import { NotAllowed } from "@/components/records/controls/confirm";
import { directiveEdits, listHref } from "@/components/records/format/hrefs";
import { listParamsOf } from "@/components/records/format/list-params";
import { useWithinRange } from "@/components/records/format/time-range";
import { moveRow } from "@/components/records/list/row-focus";
import { SearchBox } from "@/components/records/list/search-box";
import { NotLoaded } from "@/components/records/live/not-loaded";
import { changesKind, useResource } from "@/components/records/live/use-resource";
import { editAddress, useAddress } from "@/components/ui/address";
import { Failure, Notice } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { ParamSegments } from "@/components/ui/param-segments";
import { Pill } from "@/components/ui/pill";
import { Segment, SegmentLink } from "@/components/ui/segment";
import { useShortcuts } from "@/components/ui/use-shortcuts";
import { MOST_ATTACHED } from "@/lib/api/directives";
import { type QueueItem, QueuePart } from "@/lib/api/triage";
import { MAX_LIMIT } from "@/lib/list/query";
import { titleOf } from "@/lib/model/catalogue";
import type { TriageAction } from "@/lib/model/triage";
import { cutTo } from "@/lib/text/cut";
import { counted, formatNumber } from "@/lib/text/words";
import { ActionBar, type ActionButton } from "./action-bar";
import { QueueRows } from "./queue-rows";
import { useSelection } from "./use-selection";
import { useTriage } from "./use-triage";

const KINDS = ["both", "flags", "claims"] as const;
const PAGE = 50;

interface QueueAction {
  action: TriageAction;
  key: string;
  label: string;
  /** The one kind of record that it applies to. By default it applies to both. */
  only?: "flags" | "claims";
}

const ACTIONS: QueueAction[] = [
  { action: "resolve", key: "r", label: "Resolve", only: "flags" },
  { action: "verify", key: "v", label: "Verify", only: "claims" },
  { action: "refute", key: "f", label: "Refute", only: "claims" },
  { action: "dismiss", key: "d", label: "Dismiss" },
  { action: "duplicate", key: "m", label: "Duplicate" },
  { action: "snooze", key: "s", label: "Snooze" },
  { action: "reopen", key: "o", label: "Reopen" },
];

const ABOUT: Record<QueuePart, string> = {
  open: "Flags are agents' doubts about their own messages. They and unverified claims are ranked by how much depends on them. Repeats share a row, and the total counts rows.",
  stale: "What was last raised over a week ago, and has no decision or request resting on it.",
  snoozed: "Each returns when its snooze ends, and counts as open debt meanwhile.",
  handed: "Each returns when its agent replies, and counts as open debt meanwhile.",
  closed: "What has been closed, the latest first.",
};

/** The value that follows another. The first follows the last. */
function nextOf<T>(values: readonly T[], value: T): T | undefined {
  return values[(values.indexOf(value) + 1) % values.length];
}

function actionsFor(kind: (typeof KINDS)[number], part: QueuePart): QueueAction[] {
  return ACTIONS.filter(
    ({ action, only = kind }) =>
      (kind === "both" || only === kind) &&
      (action === "reopen" ? part !== "open" && part !== "stale" : part !== "closed"),
  );
}

/** Opens a directive that asks the records' agents to check them. */
function handOver(items: QueueItem[]): void {
  const about = items.map(({ record }) => record);
  const to = [...new Set(about.flatMap(({ agent }) => agent ?? []))];
  const [first] = about;
  const what =
    first && about.length === 1 ? cutTo(titleOf(first), 160) : counted(about.length, "doubt");
  editAddress(directiveEdits({ to, about, subject: `Please check: ${what}` }));
}

/** The queue of debt. A key acts on the selection or, without one, on the row that has the focus. */
export function TriagePanel(): ReactNode {
  const own = listParamsOf("triage", useAddress().params);
  const kind = KINDS.find((each) => each === own.get("kind")) ?? "both";
  const show = QueuePart.safeParse(own.get("show")).data ?? "open";
  const filter = useWithinRange(own).toString();
  const [limit, setLimit] = useState(PAGE);
  const { command, report, version, act, undo } = useTriage();
  const { data, problem, stale } = useResource(
    "GET triage",
    { query: `${filter}&limit=${limit}`, version },
    changesKind("flags", "claims", "directives"),
  );
  // The rows of an earlier filter stay on the screen until the new ones come, and must not be acted on.
  const [loaded, setLoaded] = useState<string | null>(null);
  const [focused, setFocused] = useState<string | null>(null);
  if (!stale && loaded !== filter) {
    setLoaded(filter);
    setFocused(null);
  }
  const { selected, select, toggle } = useSelection(filter, data);
  const items = data?.items ?? [];
  const current = items.find(({ record }) => record.id === focused);
  const targets =
    selected.size > 0
      ? items.filter(({ record }) => selected.has(record.id))
      : [current ?? []].flat();
  const owner = useRef<HTMLDivElement>(null);

  function apply({ action, only }: QueueAction): void {
    const ids = selected.size > 0 ? [...selected] : (current?.ids ?? []);
    // Of several rows that are marked as duplicates, the first stays open as their original.
    const original = action === "duplicate" && targets.length > 1 ? targets[0] : undefined;
    const rest = ids.filter((id) => !original?.ids.includes(id));
    // The focus moves on to the next row, unless the action does not apply to this row's kind.
    if (selected.size === 0 && (only === undefined || only === current?.record.kind)) {
      setFocused(null);
      moveRow(1);
    }
    void act({ kind, ids: rest, action, duplicateOf: original?.record.id }).then(
      (done) => done && select([]),
    );
  }

  const ready = loaded === filter && data !== null;
  const canAct = ready && targets.length > 0 && command.whyNotAllowed === null;
  // A directive can attach only records that have been loaded, and only so many.
  const canAttachAll =
    targets.length <= MOST_ATTACHED && targets.flatMap(({ ids }) => ids).length >= selected.size;
  const selectAll = ready ? (): void => select(selected.size > 0 ? [] : data.ids) : undefined;
  const buttons: ActionButton[] = [
    { key: "a", label: selected.size > 0 ? "Select none" : "Select all", run: selectAll },
    ...actionsFor(kind, show).map((each) => ({
      ...each,
      run: canAct ? () => apply(each) : undefined,
    })),
    {
      key: "g",
      label: "Give to agent",
      run: canAct && canAttachAll ? () => handOver(targets) : undefined,
    },
    { key: "u", label: "Undo", run: undo },
  ];
  useShortcuts(owner, {
    ...Object.fromEntries(buttons.map(({ key, run }) => [key, run])),
    x: current && (() => toggle(current)),
    e: () => editAddress({ "triage.kind": nextOf(KINDS, kind) ?? null }),
    t: () => editAddress({ "triage.show": nextOf(QueuePart.options, show) ?? null }),
  });

  return (
    <Panel
      title="Triage"
      tone="rose"
      note={[ABOUT[show], ...(data?.notes ?? [])].join(" ")}
      className="lg:min-h-0"
      controls={
        <>
          {ready ? <Segment data-total>{formatNumber(data.total)}</Segment> : null}
          <SegmentLink href={listHref("flags", { sort: "-at" })}>All flags</SegmentLink>
        </>
      }
    >
      <div ref={owner} className="flex flex-none flex-wrap gap-x-3 gap-y-1 wall:hidden">
        <div className="flex h-8 min-w-40 flex-1 touch:h-11">
          <SearchBox
            label="Search Triage"
            value={own.get("q") ?? ""}
            onSearch={(q) => editAddress({ "triage.q": q || null }, "replace")}
          />
        </div>
        <div className="flex h-8 gap-1 touch:h-11">
          <ParamSegments name="triage.kind" values={KINDS} current={kind} />
        </div>
        <div className="flex h-8 gap-1 touch:h-11 max-sm:grow max-sm:*:grow max-sm:*:justify-center">
          <ParamSegments name="triage.show" values={QueuePart.options} current={show} />
        </div>
      </div>
      {command.whyNotAllowed ? (
        <NotAllowed reason={command.whyNotAllowed} />
      ) : (
        <ActionBar buttons={buttons} />
      )}
      <p role="status" className="flex-none text-muted">
        {selected.size > 0
          ? `${formatNumber(selected.size)} of ${formatNumber(data?.records ?? 0)} selected, repeats included.`
          : (report ?? (
              <>
                <span className="max-md:hidden">
                  J and K move, and X selects. E and T switch the two filters above.
                </span>
                <span className="md:hidden">Nothing is selected.</span>
              </>
            ))}
      </p>
      {command.refusal ? <Failure title="Not done">{command.refusal}</Failure> : null}
      <NotLoaded problem={problem} answer={data} />
      {data?.total === 0 ? <Notice title="Nothing here">No flag or claim matches.</Notice> : null}
      <div
        key={loaded}
        data-primary
        aria-busy={!ready}
        className="relative flex max-h-[60dvh] min-h-0 flex-col gap-1 overflow-y-auto lg:max-h-none"
      >
        <QueueRows items={items} selected={selected} onToggle={toggle} onFocus={setFocused} />
        {data && items.length < Math.min(data.total, MAX_LIMIT) ? (
          <Pill tone="slate" onClick={() => setLimit(limit * 2)} className="self-start">
            Show more
          </Pill>
        ) : null}
      </div>
    </Panel>
  );
}
