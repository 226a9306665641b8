import { useStateFor } from "@/components/ui/use-state-for";
import type { QueueItem } from "@/lib/api/triage";

interface QueueSelection {
  selected: ReadonlySet<string>;
  select: (ids: string[]) => void;
  /** Adds or removes a row's record, together with its repeats. */
  toggle: (item: QueueItem) => void;
}

/** The ids that are selected in the queue. A change of filter clears them. */
export function useSelection(filter: string): QueueSelection {
  const [selected, setSelected] = useStateFor(filter, new Set<string>());
  const select = (ids: string[]): void => setSelected(new Set(ids));

  function toggle({ ids, record }: QueueItem): void {
    if (selected.has(record.id)) select([...selected].filter((id) => !ids.includes(id)));
    else select([...selected, ...ids]);
  }
  return { selected, select, toggle };
}
