import { useState } from "react";
import type { QueueItem } from "@/lib/api/triage";

interface QueueSelection {
  selected: ReadonlySet<string>;
  select: (ids: string[]) => void;
  /** Adds or removes a row's record, together with its repeats. */
  toggle: (item: QueueItem) => void;
}

/** The ids that are selected in the queue. They count only under the filter that was then set. */
export function useSelection(filter: string): QueueSelection {
  const [selection, setSelection] = useState({ filter, ids: new Set<string>() });
  const selected = selection.filter === filter ? selection.ids : new Set<string>();
  const select = (ids: string[]): void => setSelection({ filter, ids: new Set(ids) });

  function toggle({ ids, record }: QueueItem): void {
    if (selected.has(record.id)) select([...selected].filter((id) => !ids.includes(id)));
    else select([...selected, ...ids]);
  }
  return { selected, select, toggle };
}
