import type { AttentionItem } from "@/lib/live/summary";
import { attention } from "@/server/queries/attention";
import type { Engine } from "@/server/queries/engine";
import { mayBeIn } from "@/server/queries/loading";

/**
 * Returns a function that lists the critical attention items. A new item is listed once two calls
 * in a row have found it, since what ends it may be read a moment later. While an agent is loading,
 * its items stay as they were.
 */
export function criticalItems(
  { views, catchUp }: Engine,
  loadingPlaces: () => string[],
): () => Promise<AttentionItem[]> {
  const { reader } = views.full;
  let listed: AttentionItem[] | null = null;
  let foundOnce: AttentionItem[] = [];

  return async () => {
    const loading = loadingPlaces();
    // A monitor has waited already, before it fired.
    const waits = ({ agent, target }: AttentionItem): boolean =>
      target.kind !== "pins" && mayBeIn(reader, agent, loading);
    const all = attention(reader, Date.now()).filter(({ severity }) => severity === "critical");
    listed ??= all;
    const known = new Set([...listed, ...foundOnce].map(({ id }) => id));
    const found = all.filter((item) => !waits(item));
    listed = [...listed.filter(waits), ...found.filter(({ id }) => known.has(id))];
    foundOnce = found.filter(({ id }) => !known.has(id));
    // Agents' health is judged a little after their facts are stored.
    if (foundOnce.length > 0) await catchUp();
    return listed;
  };
}
