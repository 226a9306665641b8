import { isDeepStrictEqual } from "node:util";
import { Refusal } from "@/lib/errors/refusal";
import type { ListedQuery, SavedQuery, SqlRequest } from "@/lib/sql/model";
import { assertQuery } from "@/lib/sql/statement";
import type { Journal } from "@/server/journal/journal";

/** Queries that all researchers share, by name. */
export interface SavedQueries {
  list: () => ListedQuery[];
  /**
   * Saves a query. `replace` says whether it may overwrite a different query of that name; by
   * default it may overwrite only the actor's own. The journal keeps the earlier text.
   */
  save: (actor: string, query: SavedQuery, replace?: boolean) => Promise<void>;
  remove: (actor: string, name: string) => Promise<void>;
}

function isSameQuery(a: SqlRequest, b: SqlRequest): boolean {
  const partsOf = ({
    sql,
    agent = null,
    database = null,
    params,
    reals,
  }: SqlRequest): unknown[] => [sql, agent, database, params ?? {}, reals ?? []];
  return isDeepStrictEqual(partsOf(a), partsOf(b));
}

export function openSavedQueries(journal: Journal): SavedQueries {
  const saved = new Map<string, ListedQuery>();
  /** Includes removed queries, so that one which is saved again unchanged keeps its author. */
  const lastSaved = new Map<string, ListedQuery>();
  journal.follow(({ event, actor }) => {
    if (event.action === "query.removed") saved.delete(event.name);
    if (event.action !== "query.saved") return;
    const { name, query } = event;
    const last = lastSaved.get(name);
    const listed = { ...query, name, by: last && isSameQuery(last, query) ? last.by : actor };
    saved.set(name, listed);
    lastSaved.set(name, listed);
  });
  return {
    list: () => [...saved.values()].sort((a, b) => a.name.localeCompare(b.name)),
    async save(actor, { name, ...query }, replace) {
      assertQuery(query.sql);
      await journal.append(actor, () => {
        const other = saved.get(name);
        if (other && !isSameQuery(other, query) && !(replace ?? other.by === actor)) {
          const detail = `${other.by} has saved another query as "${name}". Choose another name, or replace it.`;
          throw new Refusal(409, detail, { savedBy: other.by });
        }
        return { action: "query.saved", name, query };
      });
    },
    async remove(actor, name) {
      await journal.append(actor, () => {
        if (!saved.has(name)) throw new Refusal(404, `There is no saved query called "${name}".`);
        return { action: "query.removed", name };
      });
    },
  };
}
