import { Refusal } from "@/lib/refusal";
import type { SavedQuery } from "@/lib/sql/model";
import { assertQuery } from "@/lib/sql/statement";
import type { Journal } from "@/server/journal/journal";

/** Queries that all researchers share, by name. */
export interface SavedQueries {
  list: () => SavedQuery[];
  /** Replaces one of the same name. The journal keeps the earlier text. */
  save: (actor: string, query: SavedQuery) => Promise<void>;
  remove: (actor: string, name: string) => Promise<void>;
}

export function openSavedQueries(journal: Journal): SavedQueries {
  const saved = new Map<string, SavedQuery>();
  journal.follow(({ event }) => {
    if (event.action === "query.saved") saved.set(event.name, { ...event.query, name: event.name });
    if (event.action === "query.removed") saved.delete(event.name);
  });
  return {
    list: () => [...saved.values()].sort((a, b) => a.name.localeCompare(b.name)),
    async save(actor, { name, ...query }) {
      assertQuery(query.sql);
      await journal.append(actor, { action: "query.saved", name, query });
    },
    async remove(actor, name) {
      if (!saved.has(name)) throw new Refusal(404, `There is no saved query called "${name}".`);
      await journal.append(actor, { action: "query.removed", name });
    },
  };
}
