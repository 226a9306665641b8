import { type ReactNode, useState } from "react";
import { draftOf, type QueryDraft } from "@/components/records/format/query-address";
import { useCommand } from "@/components/records/live/use-command";
import { changesKind, useResource } from "@/components/records/live/use-resource";
import { Failure } from "@/components/ui/notice";
import { singleClick } from "@/components/ui/single-click";
import type { ListedQuery, SqlChart } from "@/lib/sql/model";
import { QueryEntry, QueryGroup } from "./query-entry";

interface SavedListProps {
  draft: QueryDraft;
  onOpen: (draft: QueryDraft, chart?: SqlChart) => void;
}

/** A removed query keeps its row, with Undo, so that no other row moves under the pointer. */
export function SavedList({ draft, onOpen }: SavedListProps): ReactNode {
  const saved = useResource("GET sql/saved", {}, changesKind("audit"));
  const { whyNotAllowed, busy, refusal, send } = useCommand("researcher");
  const [removedHere, setRemovedHere] = useState<ListedQuery[]>([]);
  const items = saved.data?.items ?? [];
  // A removed query can stay in the fetched list for a second, as the same object. A different
  // object with its name comes from a later fetch, so the query was saved again.
  const isBack = (query: ListedQuery): boolean =>
    items.some((each) => each !== query && each.name === query.name);
  const rows = [...new Set([...items, ...removedHere.filter((query) => !isBack(query))])]
    .map((query) => ({ query, removed: removedHere.includes(query) }))
    .sort((a, b) => a.query.name.localeCompare(b.query.name));
  const problem = refusal ?? saved.problem?.message;

  async function setRemoved(query: ListedQuery, removed: boolean): Promise<void> {
    const sent = removed
      ? await send("DELETE sql/saved", { query: { name: query.name } })
      : await send("POST sql/saved", { body: { ...query, replace: false } });
    if (!sent) return;
    setRemovedHere((earlier) => [
      ...earlier.filter(({ name }) => name !== query.name),
      ...(removed ? [query] : []),
    ]);
  }

  return (
    <>
      {problem ? <Failure title="Saved queries">{problem}</Failure> : null}
      {rows.length === 0 ? null : (
        <QueryGroup title="Saved">
          {rows.map(({ query, removed }) => (
            <li key={query.name} className="flex">
              {removed ? (
                <p role="status" className="stripe flex-1 border-slate py-1 text-muted">
                  <s>{query.name}</s>
                  <span className="block">Removed</span>
                </p>
              ) : (
                <QueryEntry
                  name={query.name}
                  detail={`By ${query.by}`}
                  current={query.sql === draft.sql}
                  onOpen={() => onOpen(draftOf(query), query.chart)}
                />
              )}
              {whyNotAllowed ? null : (
                <button
                  type="button"
                  aria-label={removed ? `Undo removing ${query.name}` : `Remove ${query.name}`}
                  data-tone={removed ? "sand" : "slate"}
                  className="key caps w-18 flex-none rounded-r-full px-3"
                  onClick={singleClick(() => busy || setRemoved(query, !removed))}
                >
                  {removed ? "Undo" : "Remove"}
                </button>
              )}
            </li>
          ))}
        </QueryGroup>
      )}
    </>
  );
}
