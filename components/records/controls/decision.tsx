"use client";

import { type ReactNode, useRef, useState } from "react";
import { useLive } from "@/components/records/live/provider";
import { useCommand } from "@/components/records/live/use-command";
import { Choice } from "@/components/ui/choice";
import { TextArea, TextField } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import type { Tone } from "@/components/ui/tone";
import { useShortcuts } from "@/components/ui/use-shortcuts";
import type { Approval } from "@/lib/model/kinds/approvals";
import type { Round } from "@/lib/model/kinds/rounds";
import type { Verdict } from "@/lib/model/verdict";
import { HOUR, MINUTE } from "@/lib/time/moment";
import { ConditionsField } from "./conditions";
import { Changed, Confirm, NotAllowed } from "./confirm";
import { GateWarning, PlannedWrites, TwoOperators, usePlan } from "./plan";

const VERDICTS: Record<
  Verdict,
  { name: string; key: string; tone: Tone; words: string; confirm: string }
> = {
  approve: {
    name: "Approve",
    key: "a",
    tone: "good",
    words: "A note, if you like",
    confirm: "Confirm approval",
  },
  deny: { name: "Deny", key: "d", tone: "rose", words: "Reason", confirm: "Confirm denial" },
  defer: {
    name: "Defer",
    key: "f",
    tone: "blue",
    words: "A note to yourself, if you like",
    confirm: "Confirm deferral",
  },
  reply: { name: "Reply", key: "r", tone: "lilac", words: "Your reply", confirm: "Send reply" },
};

const DELAYS = [
  ["15 min", 15 * MINUTE],
  ["1 hour", HOUR],
  ["4 hours", 4 * HOUR],
  ["A day", 24 * HOUR],
  ["Until…", null],
] as const;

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
  const first = plan.data?.twoOperators;
  const isRequest = target.kind === "approvals";
  const offered: Verdict[] = isRequest
    ? ["approve", "deny", "defer", "reply"]
    : ["approve", "deny"];

  function choose(chosen: Verdict): void {
    command.clear();
    setVerdict(chosen);
    if (first?.conditions.length) setConditions(first.conditions.join("\n"));
  }

  const owner = useRef<HTMLDivElement>(null);
  useShortcuts(
    owner,
    command.barred
      ? {}
      : Object.fromEntries(offered.map((each) => [VERDICTS[each].key, () => choose(each)])),
  );

  const deadline = isRequest ? Date.parse(target.deadline ?? "") : NaN;
  const outlasts =
    verdict === "defer" && (delay === null ? Date.parse(until) : now + delay) >= deadline;
  const current = plan.stale ? null : plan.data;

  async function give(): Promise<void> {
    const time = verdict === "defer" ? new Date(delay === null ? until : Date.now() + delay) : null;
    if (verdict === null) return;
    const { id } = target;
    const body = {
      reason,
      cid: readCid,
      until: time?.toJSON(),
      conditions: isConditional ? conditions : null,
      input: verdict === "approve" ? first?.input : undefined,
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
      <Changed
        onRead={() => {
          setReadCid(target.cid);
          setVerdict(null);
        }}
      >
        What is shown now is the new version. Nothing has been decided.
      </Changed>
    );
  }

  return (
    <div ref={owner} className="flex flex-col gap-3">
      {plan.data ? <TwoOperators plan={plan.data} /> : null}
      {command.barred ? (
        <NotAllowed reason={command.barred} />
      ) : (
        <div role="group" aria-label="Verdict" className="flex gap-1">
          {offered.map((each) => (
            <button
              key={each}
              type="button"
              data-tone={each === verdict ? "ink" : VERDICTS[each].tone}
              aria-pressed={each === verdict}
              aria-keyshortcuts={VERDICTS[each].key}
              onClick={() => choose(each)}
              className="key caps flex h-12 flex-auto items-end justify-between px-2 py-1.5 text-label first:rounded-l-full first:pl-5 last:rounded-r-full last:pr-5 max-md:justify-end md:text-title"
            >
              <span aria-hidden className="text-label max-md:hidden">
                {VERDICTS[each].key}
              </span>
              {VERDICTS[each].name}
            </button>
          ))}
        </div>
      )}
      {verdict ? (
        <Confirm
          key={verdict}
          command={command}
          label={isConditional ? "Approve with conditions" : VERDICTS[verdict].confirm}
          tone={VERDICTS[verdict].tone}
          // The plan holds the warning about gates, so nothing is sent until it has loaded.
          disabled={!inView || current === null || current.obstacle !== null}
          dependsOn={
            current && {
              facts: [
                current.releases.map(({ id }) => id),
                current.letters.map(({ agent }) => agent),
                current.twoOperators?.input,
              ],
              ifChanged:
                "It now releases other gates, goes to other agents, or has another edit than when you chose it. Nothing has been decided.",
            }
          }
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
            label={VERDICTS[verdict].words}
            required={verdict === "deny" || verdict === "reply"}
            value={reason}
            onChange={(text) => setReasons({ ...reasons, [verdict]: text })}
          />
          {verdict === "approve" && isRequest && target.roundId === null && !target.toolCall ? (
            <ConditionsField value={conditions} onChange={setConditions} />
          ) : null}
          {outlasts ? (
            <Notice title="That is past the deadline" tone="warn">
              The agent is not told of a deferral, so the request comes back when its deadline is
              near.
            </Notice>
          ) : null}
          {current ? (
            <GateWarning
              plan={current}
              verdict={verdict}
              gateId={isRequest ? target.gateId : null}
            />
          ) : null}
        </Confirm>
      ) : null}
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
