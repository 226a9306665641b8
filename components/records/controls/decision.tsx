"use client";

import { type ReactNode, useState } from "react";
import { useLive } from "@/components/records/live/provider";
import { useCommand } from "@/components/records/live/use-command";
import { Choice } from "@/components/ui/choice";
import { TextArea, TextField } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import type { Plan } from "@/lib/api/commands";
import type { Approval } from "@/lib/model/kinds/approvals";
import type { Round } from "@/lib/model/kinds/rounds";
import type { Verdict } from "@/lib/model/verdict";
import { HOUR, MINUTE } from "@/lib/time/moment";
import { ConditionsField } from "./conditions";
import { ChangedNotice, Confirm, NotAllowed } from "./confirm";
import { GateWarning, PlannedWrites, PlanWarnings, TwoOperators, usePlan } from "./plan";
import { VerdictButtons, VERDICTS } from "./verdict-buttons";

const DELAYS = [
  ["15 min", 15 * MINUTE],
  ["1 hour", HOUR],
  ["4 hours", 4 * HOUR],
  ["A day", 24 * HOUR],
  ["Until…", null],
] as const;

const PLAN_CHANGED =
  "It now releases other gates, goes to other agents, or has other conditions or another edit than when you chose it. Nothing has been decided.";

/** The parts of a plan that the operator must read again if they change. */
function factsOf({ releases, letters, twoOperators }: Plan): unknown[] {
  const { conditions = [], input } = twoOperators ?? {};
  return [releases.map(({ id }) => id), letters.map(({ agent }) => agent), conditions, input];
}

interface DecisionProps {
  target: Approval | Round;
  /** The request's text is on the screen, in the version that `target.cid` names. */
  inView: boolean;
}

/**
 * The form for choosing and confirming a verdict. If the request changes while the form is open, no
 * verdict can be given until the operator has read the new version.
 */
export function DecisionForm({ target, inView }: DecisionProps): ReactNode {
  const command = useCommand();
  const now = useLive((state) => state.now);
  const [readCid, setReadCid] = useState(target.cid);
  const [verdict, setVerdict] = useState<Verdict | null>(null);
  // Each verdict has its own text, so a private note or a denial is never sent with an approval.
  const [reasons, setReasons] = useState<Partial<Record<Verdict, string>>>({});
  const reason = (verdict && reasons[verdict]) ?? "";
  const [delay, setDelay] = useState<number | null>(HOUR);
  const [until, setUntil] = useState("");
  const [conditions, setConditions] = useState<string | null>(null);
  const isConditional = verdict === "approve" && Boolean(conditions?.trim());
  const plan = usePlan(target, verdict ?? "approve", isConditional);

  // A second approval starts from the terms of the first, since both must approve the same thing.
  const firstApproval = plan.data?.twoOperators;
  const isRequest = target.kind === "approvals";
  const offered: Verdict[] = isRequest ? ["approve", "deny", "defer"] : ["approve", "deny"];
  // A reply closes a request, which one operator may not do where a rule requires two.
  if (isRequest && !firstApproval) offered.push("reply");

  function choose(chosen: Verdict): void {
    command.clear();
    setVerdict(chosen);
    if (firstApproval?.conditions.length) setConditions(firstApproval.conditions.join("\n"));
  }

  const deadline = isRequest ? Date.parse(target.deadline ?? "") : NaN;
  const isPastDeadline =
    verdict === "defer" && (delay === null ? Date.parse(until) : now + delay) >= deadline;
  const currentPlan = plan.stale ? null : plan.data;
  const warnings = plan.data ? <PlanWarnings plan={plan.data} /> : null;

  async function give(): Promise<void> {
    if (verdict === null) return;
    const time = verdict === "defer" ? new Date(delay === null ? until : Date.now() + delay) : null;

    const { id } = target;
    const body = {
      reason,
      cid: readCid,
      until: time?.toJSON(),
      conditions: isConditional ? conditions : null,
      input: verdict === "approve" ? firstApproval?.input : undefined,
    };
    const isOverride = !isRequest && (verdict === "approve" || verdict === "deny");
    const sent = isOverride
      ? await command.send("POST rounds/{id}/override", { id, body: { ...body, verdict } })
      : await command.send("POST approvals/{id}/decision", { id, body: { ...body, verdict } });
    if (!sent) return;
    setVerdict(null);
    setReasons({});
  }

  if (target.cid !== readCid) {
    return (
      <ChangedNotice
        onRead={() => {
          setReadCid(target.cid);
          setVerdict(null);
        }}
      >
        What is shown now is the new version. Nothing has been decided.
      </ChangedNotice>
    );
  }

  return (
    <div className="flex flex-col gap-3">
      {plan.data ? <TwoOperators plan={plan.data} /> : null}
      {command.whyNotAllowed ? (
        <NotAllowed reason={command.whyNotAllowed} />
      ) : (
        <VerdictButtons offered={offered} chosen={verdict} onChoose={choose} />
      )}
      {verdict ? (
        <Confirm
          key={verdict}
          command={command}
          label={isConditional ? "Approve with conditions" : VERDICTS[verdict].confirmLabel}
          tone={VERDICTS[verdict].tone}
          // The plan holds the warning about gates, so nothing is sent until it has loaded.
          disabled={!inView || currentPlan === null || currentPlan.obstacle !== null}
          dependsOn={currentPlan && { facts: factsOf(currentPlan), ifChanged: PLAN_CHANGED }}
          onConfirm={give}
          onCancel={() => setVerdict(null)}
        >
          {verdict === "defer" ? (
            <Choice label="For" options={DELAYS} value={delay} onChange={setDelay} />
          ) : null}
          {verdict === "defer" && delay === null ? (
            <TextField
              label="Until"
              type="datetime-local"
              required
              value={until}
              onChange={setUntil}
            />
          ) : null}
          <TextArea
            autoFocus
            label={VERDICTS[verdict].reasonLabel}
            required={verdict === "deny" || verdict === "reply"}
            value={reason}
            onChange={(text) => setReasons({ ...reasons, [verdict]: text })}
          />
          {verdict === "approve" && isRequest && target.roundId === null && !target.toolCall ? (
            <ConditionsField value={conditions} onChange={setConditions} />
          ) : null}
          {isPastDeadline ? (
            <Notice title="That is past the deadline" tone="warn">
              The agent is not told of a deferral, so the request comes back when its deadline is
              near.
            </Notice>
          ) : null}
          {currentPlan ? (
            <GateWarning
              plan={currentPlan}
              verdict={verdict}
              gateId={isRequest ? target.gateId : null}
            />
          ) : null}
          {warnings}
        </Confirm>
      ) : (
        warnings
      )}
      {plan.data ? (
        <PlannedWrites plan={plan.data} reason={reason} />
      ) : (
        <p className="text-muted">
          {plan.problem?.message ?? "Working out what would be written…"}
        </p>
      )}
    </div>
  );
}
