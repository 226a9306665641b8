import type { LiveEvent } from "@/lib/events";
import type { Summary } from "@/lib/summary";
import { RETRY_MS } from "./api";
import type { News } from "./feed";
import { advance } from "./position";

export interface Receiver {
  position: () => string;
  receive: (event: LiveEvent) => void;
  /** Asks the server for all that this tab lacks. */
  catchUp: () => void;
}

interface ReceiverOptions {
  position: string;
  fetchSince: (position: string) => Promise<LiveEvent[]>;
  onNews: (news: News) => void;
  onSummary: (parts: Partial<Summary>) => void;
  signal: AbortSignal;
}

/** Turns events that may overlap or skip into news that does neither. */
export function createReceiver(options: ReceiverOptions): Receiver {
  let position = options.position;
  /** While a catch-up is in flight: what the stream has said since, which it must not undo. */
  let overtaking: Partial<Summary> | null = null;
  let again = false;

  function apply(event: LiveEvent): void {
    const step = advance(position, event);
    position = step.position;
    if ("summary" in event) options.onSummary(event.summary);
    if (step.news) options.onNews(step.news);
    if (step.gap) catchUp();
  }

  function catchUp(): void {
    if (options.signal.aborted) return;
    again = overtaking !== null;
    if (again) return;
    overtaking = {};
    options.fetchSince(position).then(
      (events) => {
        events.forEach(apply);
        options.onSummary(overtaking ?? {});
        overtaking = null;
        if (again) catchUp();
      },
      () => {
        setTimeout(() => {
          overtaking = null;
          catchUp();
        }, RETRY_MS);
      },
    );
  }

  return {
    position: () => position,
    catchUp,
    receive: (event) => {
      if (overtaking && "summary" in event) overtaking = { ...overtaking, ...event.summary };
      apply(event);
    },
  };
}
