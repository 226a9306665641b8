"use client";

import { type ReactNode, useRef, useState } from "react";
import { NotAllowed } from "@/components/records/controls/confirm";
import { directiveEdits, listHref } from "@/components/records/format/hrefs";
import { paramsOf } from "@/components/records/format/list-params";
import { moveRow } from "@/components/records/list/row-focus";
import { SearchBox } from "@/components/records/list/search-box";
import { useWithinRange } from "@/components/records/list/use-within-range";
import { changesKind } from "@/components/records/live/changes-kind";
import { NotLoaded } from "@/components/records/live/not-loaded";
import { useResource } from "@/components/records/live/use-resource";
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
import { QueueRows } from "./queue-rows";
import { useTriage } from "./use-triage";

const KINDS = ["both", "flags", "claims"] as const;
const PAGE = 50;

const ACTIONS: [key: string, label: string, action: TriageAction, only?: (typeof KINDS)[number]][] =
  [
    ["r", "Resolve", "resolve", "flags"],
    ["v", "Verify", "verify", "claims"],
    ["f", "Refute", "refute", "claims"],
    ["d", "Dismiss", "dismiss"],
    ["m", "Duplicate", "duplicate"],
    ["s", "Snooze", "snooze"],
    ["o", "Reopen", "reopen"],
  ];

const ABOUT: Record<QueuePart, string> = {
  open: "Flags are agents' doubts about their own messages. With unverified claims, they are ranked by a weight for what depends on them.",
  stale: "What was last raised over a week ago, and has no decision or request resting on it.",
  snoozed: "Each returns when its snooze ends, and counts as open debt meanwhile.",
  handed: "Each returns when its agent replies, and counts as open debt meanwhile.",
  closed: "What has been closed, the latest first.",
};

function after<T>(values: readonly T[], value: T): T | undefined {
  return values[(values.indexOf(value) + 1) % values.length];
}

/** The queue of debt. A key acts on the selection or, without one, on the row that has the focus. */
export function TriagePanel(): ReactNode {
  const own = paramsOf("triage", useAddress().params);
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
  if (!stale && loaded !== filter) setLoaded(filter);
  const [selection, setSelection] = useState({ filter, ids: new Set<string>() });
  const selected = selection.filter === filter ? selection.ids : new Set<string>();
  const select = (ids: Iterable<string>): void => setSelection({ filter, ids: new Set(ids) });
  const [focused, setFocused] = useState<string | null>(null);
  const items = data?.items ?? [];
  const current = items.find(({ record }) => record.id === focused);
  const targets =
    selected.size > 0
      ? items.filter(({ record }) => selected.has(record.id))
      : [current ?? []].flat();
  const owner = useRef<HTMLDivElement>(null);

  function toggle({ ids, record }: QueueItem): void {
    select(
      selected.has(record.id)
        ? [...selected].filter((id) => !ids.includes(id))
        : [...selected, ...ids],
    );
  }

  function apply(action: TriageAction): void {
    const ids = selected.size > 0 ? [...selected] : (current?.ids ?? []);
    // Of several rows that are marked as duplicates, the first stays open as their original.
    const original = action === "duplicate" && targets.length > 1 ? targets[0] : undefined;
    const rest = ids.filter((id) => !original?.ids.includes(id));
    const only = ACTIONS.find((each) => each[2] === action)?.[3];
    if (selected.size === 0 && (only ?? current?.record.kind) === current?.record.kind) {
      setFocused(null);
      moveRow(1);
    }
    void act({ kind, ids: rest, action, duplicateOf: original?.record.id }).then(
      (done) => done && select([]),
    );
  }

  function handOver(): void {
    const about = targets.map(({ record }) => record);
    const to = [...new Set(about.flatMap(({ agent }) => agent ?? []))];
    const [first] = about;
    const what =
      first && about.length === 1 ? cutTo(titleOf(first), 160) : counted(about.length, "doubt");
    editAddress(directiveEdits({ to, about, subject: `Please check: ${what}` }));
  }

  const ready = loaded === filter && data !== null;
  const canAct = ready && targets.length > 0 && command.barred === null;
  const isAllShown =
    targets.length <= MOST_ATTACHED && targets.flatMap(({ ids }) => ids).length >= selected.size;
  const selectAll = ready ? (): void => select(selected.size > 0 ? [] : data.ids) : undefined;
  const offered = ACTIONS.filter(
    ([, , action, only = kind]) =>
      (kind === "both" || only === kind) &&
      (action === "reopen" ? show !== "open" && show !== "stale" : show !== "closed"),
  );
  const keys: [key: string, label: string, run: (() => void) | undefined][] = [
    ["a", selected.size > 0 ? "Select none" : "Select all", selectAll],
    ...offered.map(([key, label, action]): (typeof keys)[number] => [
      key,
      label,
      canAct ? () => apply(action) : undefined,
    ]),
    ["g", "Give to agent", canAct && isAllShown ? handOver : undefined],
    ["u", "Undo", undo],
  ];
  useShortcuts(owner, {
    ...Object.fromEntries(keys.map(([key, , run]) => [key, run])),
    x: current && (() => toggle(current)),
    e: () => editAddress({ "triage.kind": after(KINDS, kind) ?? null }),
    t: () => editAddress({ "triage.show": after(QueuePart.options, show) ?? null }),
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
          <SegmentLink tone="slate" href={listHref("flags", { sort: "-at" })}>
            All flags
          </SegmentLink>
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
        <div className="flex h-8 gap-1 touch:h-11">
          <ParamSegments name="triage.show" values={QueuePart.options} current={show} />
        </div>
      </div>
      {command.barred ? (
        <NotAllowed reason={command.barred} />
      ) : (
        <div
          role="group"
          aria-label="Actions"
          className="flex flex-none flex-wrap gap-1 wall:hidden"
        >
          {keys.map(([key, label, run]) => (
            <Pill
              key={key}
              tone={run ? "sand" : "slate"}
              aria-disabled={!run}
              aria-keyshortcuts={key}
              onClick={run}
              className="px-3!"
            >
              <span aria-hidden className="text-prose max-md:hidden">
                {key}
              </span>
              {label}
            </Pill>
          ))}
        </div>
      )}
      <p role="status" className="flex-none text-muted">
        {selected.size > 0
          ? `${formatNumber(selected.size)} of ${formatNumber(data?.records ?? 0)} selected, repeats included.`
          : (report ?? (
              <span className="max-md:hidden">
                J and K move, X selects, E changes the kind, and T the part.
              </span>
            ))}
      </p>
      {command.refusal ? <Failure title="Not done">{command.refusal}</Failure> : null}
      <NotLoaded problem={problem} answer={data} />
      {data?.total === 0 ? <Notice title="Nothing here">No flag or claim matches.</Notice> : null}
      <div
        data-primary
        aria-busy={!ready}
        className="relative flex max-h-[60dvh] min-h-0 flex-col gap-1 overflow-y-auto lg:max-h-none"
      >
        <QueueRows
          key={loaded}
          items={items}
          selected={selected}
          onToggle={toggle}
          onFocus={setFocused}
        />
        {data && items.length < Math.min(data.total, MAX_LIMIT) ? (
          <Pill tone="slate" onClick={() => setLimit(limit * 2)} className="self-start">
            Show more
          </Pill>
        ) : null}
      </div>
    </Panel>
  );
}
