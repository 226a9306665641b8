"use client";

import { type ReactNode, useState } from "react";
import { RecordRow } from "@/components/records/format/record-row";
import { Pill } from "@/components/ui/pill";
import type { QueueItem } from "@/lib/api/triage";
import { titleOf } from "@/lib/model/catalogue";
import { cutTo } from "@/lib/text/cut";

interface QueueRowsProps {
  items: QueueItem[];
  selected: ReadonlySet<string>;
  onToggle: (item: QueueItem) => void;
  /** Called with the id of the row that has the focus. */
  onFocus: (id: string) => void;
}

/** The rows of the queue. While they are being read, new ones wait behind a pill and move nothing. */
export function QueueRows({ items, selected, onToggle, onFocus }: QueueRowsProps): ReactNode {
  /** The ids of the rows as they were when the reader came to the list. */
  const [frozenIds, setFrozenIds] = useState<string[] | null>(null);
  const ids = items.map(({ record }) => record.id);
  const lastKnown = ids.findLastIndex((id) => frozenIds?.includes(id));
  const known = (frozenIds ?? []).flatMap((id) => items[ids.indexOf(id)] ?? []);
  const shown = [...known, ...items.slice(lastKnown + 1)];
  const freeze = (): void => setFrozenIds(frozenIds ?? ids);

  return (
    <>
      {shown.length < items.length ? (
        <Pill tone="ink" onClick={() => setFrozenIds(ids)} className="self-center">
          {items.length - shown.length} new
        </Pill>
      ) : null}
      <ul
        data-rows
        aria-label="Triage"
        onFocus={freeze}
        onPointerEnter={freeze}
        className="space-y-1"
      >
        {shown.map((item) => {
          const { record, weight, reasons } = item;
          return (
            <li key={record.id} data-id={record.id} className="flex gap-2">
              <label className="flex w-8 flex-none cursor-pointer flex-col items-center gap-1 pt-2.5 touch:w-11">
                <input
                  type="checkbox"
                  tabIndex={-1}
                  aria-label={`Select ${cutTo(titleOf(record), 80)}`}
                  checked={selected.has(record.id)}
                  onChange={({ target }) => {
                    onToggle(item);
                    // Single keys do nothing while a field has the focus.
                    target.blur();
                  }}
                  className="size-6 cursor-pointer appearance-none rounded-full border-2 border-slate checked:border-ink checked:bg-ink"
                />
                <span title="Its weight" className="caps text-label text-rose">
                  {weight}
                </span>
              </label>
              <div className="min-w-0 flex-1" onFocus={() => onFocus(record.id)}>
                <RecordRow
                  record={record}
                  showKind
                  detail={reasons.join(" ")}
                  current={selected.has(record.id)}
                />
              </div>
            </li>
          );
        })}
      </ul>
    </>
  );
}
