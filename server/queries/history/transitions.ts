import { type Aliases, canonicalName, namesWithAliases } from "@/lib/agents/names";
import { Refusal } from "@/lib/errors/refusal";
import type { Transition, Transitions } from "@/lib/history/model";
import { parseLimit, parseTime } from "@/lib/list/query";
import { allOf, among } from "@/server/queries/filter";
import type { Observed } from "./recorder";

/** One page of the changes that Compositor saw happen. */
export function transitions(
  { journal }: Observed,
  query: URLSearchParams,
  aliases: Aliases,
): Transitions {
  const limit = parseLimit(query.get("limit"));
  const cursor = query.get("cursor") || String(Number.MAX_SAFE_INTEGER);
  if (!/^\d{1,16}$/.test(cursor)) throw new Refusal(400, "This is not a cursor of the history.");
  const tests = {
    kind: "kind = ?",
    id: "id = ?",
    "at.from": "at >= ?",
    "at.below": "at < ?",
  };
  const agent = query.get("agent");
  // A change keeps the name that its agent had when it was observed.
  const names = agent && namesWithAliases(aliases)(canonicalName(agent, aliases));
  const { sql, params } = allOf([
    ...(names ? [among("agent", names)] : []),
    ...Object.entries(tests).flatMap(([name, test]) => {
      const value = query.get(name);
      if (!value) return [];
      return { sql: test, params: [name.startsWith("at.") ? parseTime(name, value) : value] };
    }),
  ]);
  const source = `FROM states WHERE witnessed AND ${sql}`;
  const found = journal.all<Transition>(
    `SELECT seq, at, kind, id, agent, title, was, state ${source} AND seq < ? ORDER BY seq DESC LIMIT ?`,
    ...params,
    Number(cursor),
    limit + 1,
  );
  const items = found.slice(0, limit);
  return {
    items,
    total: journal.value<number>(`SELECT count(*) ${source}`, ...params) ?? 0,
    nextCursor: found.length > limit ? String(items.at(-1)?.seq) : null,
  };
}
