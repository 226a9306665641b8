import { useEffect, useMemo, useRef, useState } from "react";
import { withFilters } from "@/components/records/format/list-params";
import { callApi, type RequestProblem, requestProblemOf } from "@/components/records/live/api";
import { useFeed } from "@/components/records/live/provider";
import type { ListName } from "@/lib/list/name";
import { type ListQuery, MAX_LIMIT, parseListQuery, type QueryString } from "@/lib/list/query";
import type { Kind, RecordOf } from "@/lib/model/record";
import { followList, type ListFollower, type Pace } from "./follow";
import type { Rows } from "./rows";

export interface LiveList {
  /** Null until the first answer. After a change of query, the old rows stay until the new come. */
  rows: Rows | null;
  problem: RequestProblem | null;
  loadMore: () => void;
  reveal: () => void;
}

function parse(list: ListName, search: string): ListQuery | RequestProblem {
  try {
    return parseListQuery(list, search);
  } catch (error) {
    return requestProblemOf(error);
  }
}

/** `search` is the query string of `/api/v1/{list}`. */
export function useList(list: ListName, search: string, pace: Pace): LiveList {
  const feed = useFeed();
  const query = useMemo(() => parse(list, search), [list, search]);
  const follower = useRef<ListFollower>(null);
  const [state, setState] = useState<Pick<LiveList, "rows" | "problem">>({
    rows: null,
    problem: null,
  });

  useEffect(() => {
    if ("message" in query) return;
    follower.current = followList({
      query,
      feed,
      onChange: (rows, problem) => setState({ rows, problem }),
      fetchPage: ({ limit, cursor }, signal) => {
        const params = new URLSearchParams(search);
        params.set("limit", String(limit));
        params.set("cursor", cursor ?? "");
        return callApi("GET {list}", { list: query.list, query: params }, { signal });
      },
    });
    return follower.current.stop;
  }, [feed, query, search]);

  useEffect(() => follower.current?.setPace(pace), [pace, query]);

  return {
    ...("message" in query ? { rows: null, problem: query } : state),
    loadMore: () => follower.current?.loadMore(),
    reveal: () => follower.current?.reveal(),
  };
}

/** Up to `MAX_LIMIT` records that pass a query, always current. Null until the first answer. */
export function useRecords<K extends Kind>(
  kind: K,
  query: QueryString = "",
): { records: RecordOf<K>[] | null; problem: RequestProblem | null } {
  const search = withFilters(query, { limit: String(MAX_LIMIT) });
  const { rows, problem } = useList(kind, search, "flowing");
  const records = rows?.shown
    .map(({ record }) => record)
    .filter((record): record is RecordOf<K> => record.kind === kind);
  return { records: records ?? null, problem };
}

/** How many records of a kind pass a query. Undefined until the first answer. */
export function useTotal(kind: Kind, search: string): number | undefined {
  return useList(kind, withFilters(search, { limit: "1" }), "held").rows?.total;
}
