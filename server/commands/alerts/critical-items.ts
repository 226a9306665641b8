import type { AttentionItem } from "@/lib/live/summary";
import { attention } from "@/server/queries/attention";
import type { Engine } from "@/server/queries/engine";
import { loadingPlaces, mayBeIn } from "@/server/queries/loading";

/**
 * Returns a function that lists the critical attention items. It leaves out a new item whose agent
 * is still being loaded, since that item may turn out to be false.
 */
export function criticalItems({ views, catchUp }: Engine): () => Promise<AttentionItem[]> {
  const { reader } = views.full;
  let listed: Set<string> | null = null;
  const isNew = ({ id }: AttentionItem): boolean => listed?.has(id) === false;

  function itemsWhile(loading: string[]): AttentionItem[] {
    return attention(reader, Date.now())
      .filter(({ severity }) => severity === "critical")
      .filter((item) => !isNew(item) || !mayBeIn(reader, item.agent, loading));
  }

  return async () => {
    const loading = loadingPlaces(reader);
    let items = itemsWhile(loading);
    // Agents' health is judged a little after their facts are stored, so confirm a new item.
    if (items.some(isNew)) {
      await catchUp();
      items = itemsWhile([...loading, ...loadingPlaces(reader)]);
    }
    listed = new Set(items.map(({ id }) => id));
    return items;
  };
}
