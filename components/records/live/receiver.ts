import { patchBetween, patched } from "@/lib/data/patch";
import { type LiveEvent, parsePosition, type Snapshot } from "@/lib/live/events";
import type { Summary } from "@/lib/live/summary";
import { RETRY_MS } from "./api";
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

/** Turns events that may overlap or skip into news that does neither. */
export function createReceiver(options: ReceiverOptions): Receiver {
  let { position, summary, revision } = options.snapshot;
  /** While a catch-up is in flight: what the stream has said since, which it must not undo. */
  let overtaking: LiveEvent[] | null = null;
  let again = false;

  /** False if the event needs a revision that this tab lacks. */
  function revise(event: LiveEvent): boolean {
    if (!("revision" in event) || isAtOrAfter(revision, event.revision)) return true;
    if (event.type === "patch" && event.from !== revision) return false;
    // Even a whole summary is laid over the old one, so that what is unchanged is not drawn again.
    const patch = event.type === "patch" ? event.patch : patchBetween(summary, event.summary);
    revision = event.revision;
    if (patch) options.onSummary((summary = patched(summary, patch)));
    return true;
  }

  function apply(event: LiveEvent): void {
    const step = advance(position, event);
    position = step.position;
    const revised = revise(event);
    if (!revised) overtaking?.push(event);
    if (step.feedEvent) options.onFeedEvent(step.feedEvent);
    if (step.gap || (!revised && overtaking === null)) catchUp();
  }

  function catchUp(): void {
    if (options.signal.aborted) return;
    again = overtaking !== null;
    if (again) return;

    overtaking = [];
    options.fetchSince(position).then(
      (events) => {
        events.forEach(apply);
        const whole = (overtaking ?? []).every(revise);
        overtaking = null;
        if (again || !whole) catchUp();
      },
      () => {
        setTimeout(() => {
          overtaking = null;
          catchUp();
        }, RETRY_MS);
      },
    );
  }

  return { position: () => position, catchUp, receive: apply };
}

/** Revisions are numbered as positions are, afresh with each start of the server. */
function isAtOrAfter(revision: string, other: string): boolean {
  const [ours, theirs] = [parsePosition(revision), parsePosition(other)];
  return ours !== null && ours.epoch === theirs?.epoch && ours.seq >= theirs.seq;
}
