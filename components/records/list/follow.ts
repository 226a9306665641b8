import {
  type RequestProblem,
  requestProblemOf,
  REQUEST_RETRY_MS,
} from "@/components/records/live/api";
import type { Feed, FeedEvent } from "@/components/records/live/feed";
import { passesFilters } from "@/lib/list/match";
import { DEFAULT_LIMIT, type ListQuery, MAX_LIMIT, type Page } from "@/lib/list/query";
import type { Change } from "@/lib/live/events";
import {
  fromPage,
  isInOrder,
  withWaitingShown,
  type Rows,
  withChanges,
  withNextPage,
  withoutGone,
  withProbe,
} from "./rows";

/**
 * When more rows than this arrive at once, none is highlighted. Highlighting a screenful tells the
 * reader nothing, and repaints the list in every frame.
 */
const MOST_HIGHLIGHTED = 5;
/** How long after a change a searched list fetches its first page again. */
const PROBE_MS = 2000;
/** A flowing list is reloaded past this many rows, or its `limit` if higher, so it stays small. */
const MOST_FLOWING_ROWS = 500;

/**
 * How a list may move. `held`: no row moves, since someone is reading. `idle`: removed rows leave,
 * but new ones wait. `flowing`: new rows also appear at once.
 */
export type Pace = "held" | "idle" | "flowing";

export interface ListFollower {
  loadMore: () => void;
  reveal: () => void;
  setPace: (pace: Pace) => void;
  stop: () => void;
}

interface FollowOptions {
  query: ListQuery;
  feed: Feed;
  fetchPage: (paging: { limit: number; cursor?: string }, signal: AbortSignal) => Promise<Page>;
  onChange: (rows: Rows | null, problem: RequestProblem | null) => void;
}

/** Fetches a list, and keeps it up to date from the feed. Only one request runs at a time. */
export function followList({ query, feed, fetchPage, onChange }: FollowOptions): ListFollower {
  let rows: Rows | null = null;
  let problem: RequestProblem | null = null;
  let pace: Pace = "held";
  /** The request that is under way, and the events that have come since it was sent. */
  let inFlight: { abort: AbortController; feedEvents: FeedEvent[] } | null = null;
  let retry: ReturnType<typeof setTimeout> | undefined;
  let probe: ReturnType<typeof setTimeout> | undefined;

  function show(next: Rows): void {
    let settled = pace === "held" ? next : withoutGone(next);
    if (pace === "flowing" && (settled.waiting.length > 0 || !isInOrder(settled, query))) {
      settled = withWaitingShown(
        settled,
        query,
        settled.waiting.length > MOST_HIGHLIGHTED ? "loaded" : "arrived",
      );
    }
    if (settled !== rows) onChange((rows = settled), problem);
    const mostRows = Math.max(MOST_FLOWING_ROWS, query.limit);
    const overfull = settled.overflow > 0 || settled.shown.length > mostRows;
    if (pace === "flowing" && overfull && !inFlight && !problem) load(query.limit);
  }

  function request(
    paging: Parameters<typeof fetchPage>[0],
    merge: (page: Page, meanwhile: Change[]) => Rows,
  ): void {
    clearTimeout(retry);
    inFlight?.abort.abort();
    const thisRequest: NonNullable<typeof inFlight> = {
      abort: new AbortController(),
      feedEvents: [],
    };
    inFlight = thisRequest;
    fetchPage(paging, thisRequest.abort.signal).then(
      (page) => {
        if (inFlight !== thisRequest) return;
        inFlight = null;
        problem = null;
        const { epoch } = fromPage(page);
        const meanwhile = thisRequest.feedEvents.flatMap((feedEvent) =>
          feedEvent.type === "changes" && feedEvent.epoch === epoch ? feedEvent.changes : [],
        );
        show(merge(page, meanwhile));
      },
      (error: unknown) => {
        if (inFlight !== thisRequest) return;
        inFlight = null;
        problem = requestProblemOf(error);
        onChange(rows, problem);
        if (problem.isTransient) retry = setTimeout(() => request(paging, merge), REQUEST_RETRY_MS);
      },
    );
  }

  function load(limit: number): void {
    request({ limit }, (page, meanwhile) =>
      withWaitingShown(withChanges(fromPage(page), meanwhile, query), query),
    );
  }

  /** The browser cannot judge a text search, so it fetches the first page again after a change. */
  function probeSoon(): void {
    probe ??= setTimeout(() => {
      probe = undefined;
      if (inFlight || problem) {
        probeSoon();
        return;
      }
      request({ limit: DEFAULT_LIMIT }, (page) => withProbe(rows ?? fromPage(page), page, query));
    }, PROBE_MS);
  }

  const unsubscribe = feed.subscribe((feedEvent) => {
    if (feedEvent.type === "reset") {
      load(Math.min(MAX_LIMIT, Math.max(query.limit, rows?.shown.length ?? 0)));
      return;
    }
    inFlight?.feedEvents.push(feedEvent);
    if (rows?.epoch === feedEvent.epoch) show(withChanges(rows, feedEvent.changes, query));
    const concerns = ({ before, after }: Change): boolean =>
      [before, after].some((record) => record !== null && passesFilters(record, query));
    if (query.search !== "" && feedEvent.changes.some(concerns)) probeSoon();
  });

  load(query.limit);

  return {
    loadMore: () => {
      if (!rows?.next || inFlight || problem) return;
      request({ limit: query.limit, cursor: rows.next.cursor }, (page, meanwhile) =>
        withNextPage(rows ?? fromPage(page), page, meanwhile, query),
      );
    },
    reveal: () => {
      if (rows?.overflow === 0) show(withWaitingShown(rows, query));
      else load(query.limit);
    },
    setPace: (next) => {
      pace = next;
      if (rows) show(rows);
    },
    stop: () => {
      unsubscribe();
      clearTimeout(retry);
      clearTimeout(probe);
      inFlight?.abort.abort();
      inFlight = null;
    },
  };
}
