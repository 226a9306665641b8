"use client";

import clsx from "clsx";
import type { ReactNode } from "react";
import { directiveEdits, listHref, OPEN } from "@/components/records/format/hrefs";
import { recordKeyOf } from "@/components/records/format/record-key";
import { RowLink } from "@/components/records/format/record-row";
import { AgentName } from "@/components/records/format/tags";
import { Time } from "@/components/records/format/time";
import { useAgentTone } from "@/components/records/format/tones";
import { useLive } from "@/components/records/live/provider";
import { useAddress } from "@/components/ui/address";
import { useNavigate } from "@/components/ui/anchor";
import { Pill } from "@/components/ui/pill";
import { type FollowUp, FollowUpStatus, followUpTag } from "@/lib/model/kinds/followups";
import type { MeshRecord } from "@/lib/model/record";

const STEPS = ["delivered", "taken", "answered"] as const;

function hasReached(status: FollowUpStatus, step: FollowUpStatus): boolean {
  return FollowUpStatus.options.indexOf(status) >= FollowUpStatus.options.indexOf(step);
}

/** The step at which a status says that something went wrong, if it does. */
function failedStepOf(status: FollowUpStatus): FollowUpStatus | null {
  if (status === "unproven") return "taken";
  return hasReached(status, "recorded") ? null : "delivered";
}

/** The three steps of a directive or a verdict. A step that went wrong shows the status instead. */
export function FollowUpSteps({ followUp: { status } }: { followUp: FollowUp }): ReactNode {
  const failed = failedStepOf(status);
  return (
    <span className="flex gap-1">
      {STEPS.map((step) => {
        const done = hasReached(status, step);
        const tone = step === failed ? followUpTag(status).tone : done ? "good" : "slate";
        return (
          <span
            key={step}
            data-tone={tone}
            className={clsx(
              "caps px-3 text-prose tracking-wider whitespace-nowrap first:rounded-l-full last:rounded-r-full",
              done || step === failed ? "bg-tone text-black" : "bg-well text-muted",
            )}
          >
            {step === failed ? status : done ? step : `not ${step}`}
          </span>
        );
      })}
    </span>
  );
}

function replyInWords({ reply, note, conditions }: FollowUp): string {
  const unanswered =
    conditions.length > 0 ? `Not acknowledged yet: ${conditions.join("; ")}` : "No reply yet.";
  return reply ?? note ?? unanswered;
}

/** A directive or a verdict, with the agent's reply beside it. */
export function FollowUpRow({ record }: { record: MeshRecord }): ReactNode {
  const address = useAddress();
  const tone = useAgentTone(record.agent);
  const now = useLive((state) => state.now);
  if (record.kind !== "followups") return null;
  const { agent, type, by, subject, reply, waiting, dueAt, at } = record;
  return (
    <RowLink
      href={address.hrefWith({ ...directiveEdits(null), [OPEN]: recordKeyOf(record) })}
      tone={tone}
      title={subject}
      corner={at ? <Time at={at} /> : null}
    >
      <span className="@container">
        <span className="grid gap-x-6 gap-y-1 @3xl:grid-cols-[minmax(0,2fr)_minmax(0,3fr)]">
          <span className="flex flex-col gap-1">
            <span className="caption text-prose">
              {type} from {by} to <AgentName name={agent ?? ""} />
              {waiting && dueAt ? (
                <span className={clsx("ml-3", Date.parse(dueAt) <= now && "text-warn")}>
                  due <Time at={dueAt} form="relative" />
                </span>
              ) : null}
            </span>
            <FollowUpSteps followUp={record} />
          </span>
          <span className={clsx("line-clamp-3", reply === null && "text-muted")}>
            {replyInWords(record)}
          </span>
        </span>
      </span>
    </RowLink>
  );
}

/** This button takes the focus when it appears, so that Enter then leads to what was sent. */
export function FollowUpsButton(): ReactNode {
  const navigate = useNavigate();
  return (
    <Pill autoFocus tone="sand" onClick={() => navigate(listHref("followups"))}>
      Waiting on agents
    </Pill>
  );
}
