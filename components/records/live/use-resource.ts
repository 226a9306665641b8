import { keepPreviousData, skipToken, useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect, useEffectEvent } from "react";
import type { Page } from "@/lib/list/query";
import type { Change } from "@/lib/live/events";
import type { Kind, RecordOf } from "@/lib/model/record";
import type { AnswerOf, RouteName } from "@/lib/routes/all";
import { callApi, type CallInput, type RequestProblem, requestProblemOf, urlOf } from "./api";
import { useFeed } from "./provider";

const THROTTLE_MS = 1000;
/** After a fetch, the next one waits at least this many times as long as that fetch took. */
const REST_FACTOR = 3;

export interface Resource<T> {
  /** The last good answer. While `stale`, it is the answer to an earlier input. */
  data: T | null;
  problem: RequestProblem | null;
  stale: boolean;
}

/** Whether a change to a record makes an answer out of date. */
export type Outdates<T> = (change: Change, data: T | null) => boolean;

/** An `Outdates` for any change to records of the given kinds. */
export function changesKind(...kinds: Kind[]): (change: Change) => boolean {
  return ({ before, after }) => kinds.some((kind) => (after ?? before)?.kind === kind);
}

/** An `Outdates` for the arrival or removal of a record of one kind, but not for an update. */
export function addsOrRemoves(kind: Kind): (change: Change) => boolean {
  return (change) => !(change.before && change.after) && changesKind(kind)(change);
}

/**
 * The answer of a route that events cannot keep current. It is fetched again when a change
 * `outdates` it, at most once in `restMs`, and at once when the input has a new `version`. With a
 * null input, nothing is fetched.
 */
export function useResource<Name extends RouteName>(
  name: Name,
  input: (CallInput<Name> & { version?: number; restMs?: number }) | null,
  outdates?: Outdates<AnswerOf<Name>>,
): Resource<AnswerOf<Name>> {
  const feed = useFeed();
  const client = useQueryClient();
  const key =
    input && JSON.stringify([urlOf(name, input), input.version, "body" in input && input.body]);
  const { data, failureReason, isPlaceholderData } = useQuery({
    queryKey: [key],
    queryFn: input
      ? async ({ signal }) => ({ answer: await callApi(name, input, { signal }) })
      : skipToken,
    placeholderData: keepPreviousData,
  });
  const answer = data?.answer ?? null;
  const leastRestMs = input?.restMs ?? THROTTLE_MS;
  const isOutdatedBy = useEffectEvent((change: Change) => outdates?.(change, answer) ?? false);

  useEffect(() => {
    if (key === null) return;
    const filters = { queryKey: [key] };
    let outdated = false;
    let refreshing = false;

    async function refresh(): Promise<void> {
      refreshing = true;
      while (outdated) {
        // A fetch that is under way may have been answered before the change, so it must end first.
        if (client.isFetching(filters))
          await client.refetchQueries(filters, { cancelRefetch: false });
        outdated = false;
        const began = performance.now();
        await client.refetchQueries(filters, { cancelRefetch: false });
        const restMs = Math.max(leastRestMs, REST_FACTOR * (performance.now() - began));
        await new Promise((resolve) => setTimeout(resolve, restMs));
      }
      refreshing = false;
    }

    return feed.subscribe((event) => {
      outdated ||= event.type === "reset" || event.changes.some((change) => isOutdatedBy(change));
      if (!refreshing) void refresh();
    });
  }, [feed, client, key, leastRestMs]);

  return {
    data: answer,
    problem: failureReason && requestProblemOf(failureReason),
    stale: !data || isPlaceholderData,
  };
}

/** One page of a list. For a list that follows the event stream row by row, see `useList`. */
export function usePage<K extends Kind>(
  list: K,
  query: Record<string, string> | null,
  outdates?: Outdates<Page>,
): Resource<Page<RecordOf<K>>> {
  // eslint-disable-next-line @typescript-eslint/consistent-type-assertions -- a kind's list holds that kind
  return useResource("GET {list}", query && { list, query }, outdates) as Resource<
    Page<RecordOf<K>>
  >;
}
