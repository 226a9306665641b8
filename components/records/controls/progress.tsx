import type { ReactNode } from "react";
import { listHref } from "@/components/records/format/hrefs";
import { Time } from "@/components/records/format/time";
import { Failure, Notice } from "@/components/ui/notice";
import { PillLink } from "@/components/ui/pill";
import type { Tone } from "@/components/ui/tone";
import type { Outcome, VerdictProgress } from "@/lib/model/verdict";

const MARKS = {
  done: "good",
  "not yet": "slate",
  failing: "bad",
  unproven: "warn",
  elsewhere: "warn",
  "in part": "warn",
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

function deliveryMark({ deliveredAt, error, unreached, processed }: VerdictProgress): Step[1] {
  if (deliveredAt) return "done";
  if (error) return "failing";
  if (unreached.length === 0) return "not yet";
  return processed === "no row" ? "elsewhere" : "in part";
}

const ABOUT_PROCESSING = {
  yes: "Processed means that the agent took it off its queue. Only its reply shows that a model read it.",
  no: null,
  unproven:
    "Its row is marked processed with no time. A rebuild does that too, so the agent may not have read it.",
  "no row":
    "Compositor sees no row that says whether the agent processed it. Only a reply will show that it was read.",
};

function stepsOf(progress: VerdictProgress): Step[] {
  const { processed, gateReleased } = progress;
  return [
    ["Recorded", "done"],
    ["Delivered", deliveryMark(progress)],
    ["Processed", PROCESSED[processed]],
    ["Gate released", gateReleased === null ? "no gate" : gateReleased ? "done" : "not yet"],
  ];
}

function Steps({ progress }: { progress: VerdictProgress }): ReactNode {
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
      {progress.unreached.length > 0 ? (
        <Notice title={`It has not reached ${progress.unreached.join(", ")}`} tone="warn">
          <p>No folder of theirs is watched, so it reaches them only if the mesh passes it on.</p>
          {progress.destinations.map(({ agent, place }) => (
            <p key={place} className="wrap-anywhere">
              It went to {agent}, in <span className="text-ink">{place}</span>.
            </p>
          ))}
        </Notice>
      ) : ABOUT_PROCESSING[progress.processed] ? (
        <p className="text-muted">{ABOUT_PROCESSING[progress.processed]}</p>
      ) : null}
      {progress.processed === "yes" && progress.gateReleased === false ? (
        <p className="text-muted">
          Only the sync script releases a gate by itself. Under meshd and agentd, the agent has to.
        </p>
      ) : null}
    </>
  );
}

/** How a request ended and, for a verdict given here, how far that has got. */
export function OutcomeReport({ outcome }: { outcome: Outcome }): ReactNode {
  const { summary, at, reason, progress, verdict, conditions = [] } = outcome;
  return (
    <div role="status" className="flex flex-col gap-3">
      <Notice
        title={summary}
        tone={verdict === "approve" ? "good" : verdict === "deny" ? "rose" : "blue"}
      >
        {at ? <Time at={at} form="full" /> : "No time is on record."}
        {reason ? <p className="whitespace-pre-wrap text-ink">{reason}</p> : null}
        {conditions.map((condition) => (
          <p key={condition} className="text-ink">
            Only if: {condition}
          </p>
        ))}
      </Notice>
      {progress ? <Steps progress={progress} /> : null}
    </div>
  );
}
