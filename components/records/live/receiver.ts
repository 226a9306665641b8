import { patchBetween, patched } from "@/lib/data/patch";
import { type LiveEvent, parsePosition, type Snapshot } from "@/lib/live/events";
import type { Summary } from "@/lib/live/summary";
import { REQUEST_RETRY_MS } from "./api";
import type { FeedEvent } from "./feed";
import { advance } from "./position";

export interface Receiver {
  position: () => string;
  receive: (event: LiveEvent) => void;
  /** Asks the server for all that this tab lacks. */
  catchUp: () => void;
}

interface ReceiverOptions {
  snapshot: Snapshot;
  fetchSince: (position: string) => Promise<LiveEvent[]>;
  onFeedEvent: (feedEvent: FeedEvent) => void;
  onSummary: (summary: Summary) => void;
  signal: AbortSignal;
}

/** Turns stream events, which may overlap or skip, into feed events that have each change once. */
export function createReceiver(options: ReceiverOptions): Receiver {
  let { position, summary, revision } = options.snapshot;
  /** The events to retry when the current catch-up ends. Null while no catch-up is under way. */
  let unapplied: LiveEvent[] | null = null;
  /** Another catch-up was asked for during the current one. */
  let again = false;

  /** Applies an event to the summary. False if the event needs a revision that this tab lacks. */
  function revise(event: LiveEvent): boolean {
    if (!("revision" in event) || isAtOrAfter(revision, event.revision)) return true;
    if (event.type === "patch" && event.from !== revision) return false;
    // A whole summary is applied as a patch too, so that unchanged parts are not drawn again.
    const patch = event.type === "patch" ? event.patch : patchBetween(summary, event.summary);
    revision = event.revision;
    if (patch) options.onSummary((summary = patched(summary, patch)));
    return true;
  }

  function apply(event: LiveEvent): void {
    const step = advance(position, event);
    position = step.position;
    const revised = revise(event);
    if (!revised) unapplied?.push(event);
    if (step.feedEvent) options.onFeedEvent(step.feedEvent);
    if (step.gap || (!revised && unapplied === null)) catchUp();
  }

  function catchUp(): void {
    if (options.signal.aborted) return;
    again = unapplied !== null;
    if (again) return;

    unapplied = [];
    options.fetchSince(position).then(
      (events) => {
        events.forEach(apply);
        const whole = (unapplied ?? []).every(revise);
        unapplied = null;
        if (again || !whole) catchUp();
      },
      () => {
        setTimeout(() => {
          unapplied = null;
          catchUp();
        }, REQUEST_RETRY_MS);
      },
    );
  }

  return { position: () => position, catchUp, receive: apply };
}

/** A revision has the form of a position, with a new epoch for each start of the server. */
function isAtOrAfter(revision: string, other: string): boolean {
  const ours = parsePosition(revision);
  const theirs = parsePosition(other);
  return ours !== null && ours.epoch === theirs?.epoch && ours.seq >= theirs.seq;
}
