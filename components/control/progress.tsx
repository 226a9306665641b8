import type { ReactNode } from "react";
import { Failure, Notice } from "@/components/lcars/notice";
import { PillLink } from "@/components/lcars/pill";
import type { Tone } from "@/components/lcars/tone";
import { listHref } from "@/components/record/hrefs";
import { Time } from "@/components/record/time";
import type { Outcome, Progress } from "@/lib/model/approval";

const MARKS = {
  done: "good",
  "not yet": "slate",
  failing: "bad",
  unproven: "warn",
  "no data": "slate",
  "no gate": "slate",
} satisfies Record<string, Tone>;

type Step = [name: string, mark: keyof typeof MARKS];

const PROCESSED = {
  yes: "done",
  no: "not yet",
  unproven: "unproven",
  "no row": "no data",
} as const;

function stepsOf({ deliveredAt, error, processed, gateReleased }: Progress): Step[] {
  return [
    ["Recorded", "done"],
    ["Delivered", deliveredAt ? "done" : error ? "failing" : "not yet"],
    ["Processed", PROCESSED[processed]],
    ["Gate released", gateReleased === null ? "no gate" : gateReleased ? "done" : "not yet"],
  ];
}

function Steps({ progress }: { progress: Progress }): ReactNode {
  return (
    <>
      <ol aria-label="Progress" aria-live="polite" className="grid grid-cols-2 gap-1 md:flex">
        {stepsOf(progress).map(([name, mark]) => (
          <li
            key={name}
            data-tone={MARKS[mark]}
            className="caps flex flex-auto flex-col items-end bg-tone px-4 py-1 text-label whitespace-nowrap text-black md:first:rounded-l-full md:last:rounded-r-full md:last:pr-6"
          >
            {name} <span className="text-prose">{mark}</span>
          </li>
        ))}
      </ol>
      {progress.error ? (
        <Failure title={progress.givenUp ? "Delivery was given up" : "Not delivered yet"}>
          <p>{progress.error}.</p>
          {progress.givenUp ? null : (
            <p>The verdict is safe in the journal, and is tried again by itself.</p>
          )}
          <PillLink
            tone="slate"
            href={listHref("deliveries", { state: progress.givenUp ? "dropped" : "failing" })}
            className="mt-2"
          >
            Deliveries
          </PillLink>
        </Failure>
      ) : null}
      {progress.processed === "unproven" ? (
        <p className="text-muted">
          Its row is marked processed with no time. A rebuild does that too, so the agent may not
          have read it.
        </p>
      ) : progress.processed === "no row" ? (
        <p className="text-muted">
          This agent keeps no database here, so nothing shows whether it has read the file.
        </p>
      ) : null}
    </>
  );
}

/** How a request ended and, for a verdict given here, how far that has got. */
export function OutcomeReport({ outcome }: { outcome: Outcome }): ReactNode {
  const { summary, at, reason, progress, verdict } = outcome;
  return (
    <div role="status" className="flex flex-col gap-3">
      <Notice
        title={summary}
        tone={verdict === "approve" ? "good" : verdict === "deny" ? "rose" : "blue"}
      >
        {at ? <Time at={at} form="full" /> : "No time is on record."}
        {reason ? <p className="whitespace-pre-wrap text-ink">{reason}</p> : null}
      </Notice>
      {progress ? <Steps progress={progress} /> : null}
    </div>
  );
}
