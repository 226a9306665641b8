"use client";

import type { ReactNode } from "react";
import { HiddenTextWarning } from "@/components/records/format/hidden-text-warning";
import { useOpenHref } from "@/components/records/format/hrefs";
import { Time } from "@/components/records/format/time";
import { useFullRecord } from "@/components/records/format/use-full-record";
import { BodyPanel } from "@/components/records/list/body-panel";
import { type DetailOf, useRecord } from "@/components/records/list/use-record";
import { NotLoaded } from "@/components/records/live/not-loaded";
import { useSummary } from "@/components/records/live/provider";
import { Stack } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { PillLink } from "@/components/ui/pill";
import { HeldCall } from "@/lib/api/hook";
import type { Json } from "@/lib/model/base";
import type { Approval } from "@/lib/model/kinds/approvals";
import type { Round } from "@/lib/model/kinds/rounds";
import { counted } from "@/lib/text/words";
import { DecisionForm } from "./decision";
import { EditedCallPanel, HeldCallActions, HeldCallPanel, StepsBefore } from "./held-call";
import { OutcomeReport } from "./progress";
import { Votes } from "./votes";

interface WaitingNoticeProps {
  approval: Approval;
  condition: string | null;
}

/** What is waiting on a request, and what happens if nobody answers. */
function WaitingNotice({ approval, condition }: WaitingNoticeProps): ReactNode {
  const { type, agent, deadline, onTimeout, gateId, count, lastAt } = approval;
  const { budget, haltedBy } = useSummary("agents").find(({ id }) => id === agent) ?? {};
  const openHref = useOpenHref();
  const blocked = approval.toolCall || gateId !== null || type === "halt";
  return (
    <Notice
      title={blocked ? `${agent ?? "An agent"} is blocked on this` : "No gate is waiting on this"}
      tone={blocked ? "warn" : "slate"}
    >
      {condition && condition !== "none" ? (
        <p>
          Its condition: <span className="text-ink">{condition}</span>
        </p>
      ) : null}
      <p>
        {deadline ? (
          <>
            Deadline <Time at={deadline} form="relative" />.{" "}
          </>
        ) : (
          "It has no deadline. "
        )}
        {approval.toolCall && deadline
          ? "The call is then refused. A reply refuses it too. "
          : null}
        {onTimeout ? (
          <>
            On timeout it will <span className="text-ink">{onTimeout}</span>.{" "}
          </>
        ) : null}
        {count > 1 && lastAt ? (
          <>
            It has asked {counted(count, "time")}, most recently{" "}
            <Time at={lastAt} form="relative" />.{" "}
          </>
        ) : null}
        {type === "halt"
          ? "A verdict alone does not start it again: its budget must allow it."
          : null}
      </p>
      {type === "halt" && budget ? (
        <PillLink tone="sand" href={openHref({ kind: "budgets", id: budget.id })} className="mt-2">
          {haltedBy ? `Release the halt by ${haltedBy}` : "Review and reset its budget"}
        </PillLink>
      ) : null}
    </Notice>
  );
}

/** A message's fields other than its body: from its file or, without one, from its row. */
function otherFieldsOf(message: DetailOf<"messages">): Json {
  const { envelope, subject, fromAsWritten: from, toAsWritten, type, session, filename } = message;
  // The subject is always included, since the heading shows only the start of a long one.
  if (typeof envelope === "object" && envelope !== null && !Array.isArray(envelope)) {
    return subject === null ? envelope : { subject, ...envelope };
  }
  return { subject, from, to: toAsWritten.join(", "), type, session, filename };
}

/** The version of a request that is on the screen: that of its round, its gate or its message. */
function shownCidOf(
  target: Approval | Round,
  round: Round | null,
  message: DetailOf<"messages"> | null,
): string | undefined {
  if (target.kind === "rounds" || target.roundId) return round?.cid;
  return target.type === "gate" ? target.cid : (message?.cid ?? target.cid);
}

/** A request or a round, with what it asks and the means to answer it. */
export function RequestPanel({ target }: { target: Approval | Round }): ReactNode {
  const approval = target.kind === "approvals" ? target : null;
  const message = useRecord("messages", target.messageId);
  const linkedRound = useRecord("rounds", approval?.roundId ?? null);
  const round = target.kind === "rounds" ? target : linkedRound.data;
  const { record: asked, notices } = useFullRecord(message.stale ? null : message.data);
  const hidden = [...(approval?.hiddenText ?? []), ...(asked?.hiddenText ?? [])];
  const held = approval?.toolCall ? HeldCall.safeParse(asked?.body).data : undefined;
  const title = round ? "The proposal" : "The request";
  const open = approval
    ? ["pending", "deferred"].includes(approval.status)
    : target.outcome === null;

  const shownCid = shownCidOf(target, round, asked);
  const inView = (target.messageId === null || asked !== null) && shownCid === target.cid;

  // A request with hidden text is shown above the buttons, so that it is seen before approval.
  const textFirst = hidden.length > 0;
  const text = asked ? (
    <BodyPanel
      title={title}
      body={asked.body}
      whyNoBody={asked.whyNoBody}
      file={asked.file}
      others={otherFieldsOf(asked)}
      startsRaw={hidden.includes("repeated-field")}
    />
  ) : (
    <Panel title={title} tone="peach">
      {target.messageId === null ? (
        <Notice title="No message">The gate names a file that is in no watched folder.</Notice>
      ) : (
        <NotLoaded problem={message.problem} title="It could not be read" />
      )}
    </Panel>
  );

  return (
    <Stack>
      <HiddenTextWarning kinds={hidden} />
      {notices}
      {held ? <HeldCallPanel call={held} /> : null}
      {approval && held ? <EditedCallPanel approval={approval} /> : null}
      {textFirst ? text : null}
      {approval && open ? (
        <WaitingNotice approval={approval} condition={asked?.actionGate?.condition ?? null} />
      ) : null}
      {round ? <Votes round={round} /> : null}
      {target.outcome ? <OutcomeReport outcome={target.outcome} /> : null}
      {open && !approval ? (
        <p className="text-muted">An override is binding, whatever the votes say.</p>
      ) : null}
      {open ? <DecisionForm target={target} inView={inView} /> : null}
      {open && inView && approval && held && !asked?.cut ? (
        <HeldCallActions key={approval.cid} approval={approval} call={held} />
      ) : null}
      {held ? <StepsBefore call={held} /> : null}
      {textFirst || held ? null : text}
    </Stack>
  );
}
