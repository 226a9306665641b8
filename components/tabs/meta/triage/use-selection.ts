import { useStateFor } from "@/components/ui/use-state-for";
import type { QueueItem, TriageQueue } from "@/lib/api/triage";

interface QueueSelection {
  selected: ReadonlySet<string>;
  select: (ids: string[]) => void;
  /** Adds or removes a row's record, together with its repeats. */
  toggle: (item: QueueItem) => void;
}

/**
 * The ids that are selected in the queue. A change of filter clears them. A record that leaves the
 * queue, as when a colleague closes it, is no longer selected, so that no key acts on it unseen.
 */
export function useSelection(filter: string, queue: TriageQueue | null): QueueSelection {
  const [selected, setSelected] = useStateFor(filter, new Set<string>());
  const select = (ids: string[]): void => setSelected(new Set(ids));
  if (queue && selected.size > 0) {
    const present = new Set([...queue.ids, ...queue.items.flatMap(({ ids }) => ids)]);
    const remaining = [...selected].filter((id) => present.has(id));
    if (remaining.length < selected.size) select(remaining);
  }

  function toggle({ ids, record }: QueueItem): void {
    if (selected.has(record.id)) select([...selected].filter((id) => !ids.includes(id)));
    else select([...selected, ...ids]);
  }
  return { selected, select, toggle };
}
