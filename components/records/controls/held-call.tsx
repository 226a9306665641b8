"use client";

import { type ReactNode, useState } from "react";
import { runHref } from "@/components/records/format/hrefs";
import { useRecord } from "@/components/records/list/use-record";
import { NotLoaded } from "@/components/records/live/not-loaded";
import { useCommand, useWhyNotAllowed } from "@/components/records/live/use-command";
import { usePage } from "@/components/records/live/use-resource";
import { StepList } from "@/components/records/runs/step-list";
import { ToolInput } from "@/components/records/runs/tool-input";
import { NEEDS_KEY, useTimeline } from "@/components/records/runs/use-timeline";
import { Choice } from "@/components/ui/choice";
import { TextArea, TextField } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { Pill } from "@/components/ui/pill";
import { SegmentLink } from "@/components/ui/segment";
import { useStateFor } from "@/components/ui/use-state-for";
import { EditedCall, HeldCall } from "@/lib/api/hook";
import type { Approval } from "@/lib/model/kinds/approvals";
import { patternFor } from "@/lib/rules/judge";
import { HOUR, MINUTE, momentAfter } from "@/lib/time/moment";
import { Confirm, NotAllowed } from "./confirm";

const STEPS_SHOWN = 6;
const SPANS = [
  ["15 min", 15 * MINUTE],
  ["1 hour", HOUR],
  ["8 hours", 8 * HOUR],
] as const;

/** The exact call that a hook holds. */
export function HeldCallPanel({ call }: { call: HeldCall }): ReactNode {
  return (
    <Panel
      title={`Held call of ${call.tool}`}
      tone="peach"
      note={`${call.why} It would run in ${call.cwd ?? "an unknown folder"}.`}
    >
      <ToolInput input={call.input} />
    </Panel>
  );
}

/** What an operator approved in place of the held call. It is absent unless they edited the call. */
export function EditedCallPanel({ approval: { outcome } }: { approval: Approval }): ReactNode {
  const { data, stale } = useRecord("messages", outcome?.messageId ?? null);
  const edited = EditedCall.safeParse(data?.body).data;
  if (!outcome || stale || !edited) return null;
  return (
    <Panel title="Approved in its place" tone="good">
      <ToolInput input={edited.updated_input} />
    </Panel>
  );
}

export function StepsBefore({ call }: { call: HeldCall }): ReactNode {
  const { data: page, problem } = usePage(
    "runs",
    { sessionId: call.session },
    ({ before, after }) => !before && after?.kind === "runs",
  );
  const id = page?.items[0]?.id ?? null;
  const timeline = useTimeline(id);
  const steps = timeline?.data?.steps ?? [];
  const place = steps.findIndex((step) => step.id === call.callId);
  return (
    <Panel
      title="The steps that led to it"
      tone="blue"
      controls={
        id === null ? null : (
          <SegmentLink tone="sand" href={runHref(id, call.callId)}>
            Whole run
          </SegmentLink>
        )
      }
    >
      {!timeline ? (
        <NotAllowed reason={NEEDS_KEY} />
      ) : page && id === null ? (
        <Notice title="No data">
          No transcript of its run was found. Transcripts are read only from the folders given with
          --transcripts.
        </Notice>
      ) : (
        <>
          <NotLoaded problem={problem ?? timeline.problem} answer={timeline.data} />
          <StepList steps={steps.slice(0, place < 0 ? undefined : place).slice(-STEPS_SHOWN)} />
        </>
      )}
    </Panel>
  );
}

interface FormProps {
  approval: Approval;
  call: HeldCall;
  onCancel: () => void;
}

/** Approves an edited call. A shell command is edited as text, and any other input as JSON. */
function EditForm({ approval: { id, cid }, call: { input }, onCancel }: FormProps): ReactNode {
  const command = useCommand();
  const isCommand = typeof input.command === "string";
  const held = typeof input.command === "string" ? input.command : JSON.stringify(input, null, 2);
  // An edit that holds a mask is refused, so the field starts again once the secret is revealed.
  const [text, setText] = useStateFor(held, held);
  const edited = isCommand ? { ...input, command: text } : inputIn(text);
  return (
    <Confirm
      command={command}
      label="Run this instead"
      tone="good"
      disabled={!edited}
      onCancel={onCancel}
      onConfirm={() =>
        command.send("POST approvals/{id}/decision", {
          id,
          body: { verdict: "approve", cid, input: edited },
        })
      }
    >
      <TextArea
        autoFocus
        required
        rows={isCommand ? 3 : 10}
        spellCheck={false}
        label={isCommand ? "Command" : "Input, as JSON"}
        value={text}
        onChange={setText}
      />
      {edited ? null : <p className="text-warn">This is not a JSON object.</p>}
    </Confirm>
  );
}

function inputIn(text: string): HeldCall["input"] | undefined {
  try {
    return HeldCall.shape.input.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

function AllowForm({ approval: { id, cid, agent }, call, onCancel }: FormProps): ReactNode {
  const command = useCommand();
  const [pattern, setPattern] = useState(patternFor(call.matched ?? ""));
  const [span, setSpan] = useState<number>(HOUR);

  // The rule comes first, so that it is in force by the time the agent makes its next call.
  async function allow(): Promise<void> {
    const rule = {
      tool: call.tool,
      pattern,
      agent,
      action: "allow",
      overrides: call.ruleId,
      until: momentAfter(span),
    } as const;
    if (await command.send("POST rules", { body: rule }))
      await command.send("POST approvals/{id}/decision", { id, body: { verdict: "approve", cid } });
  }

  return (
    <Confirm
      command={command}
      label="Approve, and allow similar calls"
      tone="good"
      onConfirm={allow}
      onCancel={onCancel}
    >
      <TextField
        autoFocus
        required
        label="Calls that match"
        value={pattern}
        onChange={setPattern}
      />
      <Choice label="For" options={SPANS} value={span} onChange={setSpan} />
      <p className="text-muted">
        A * stands for any text, and a ? for one character. This adds a rule for this agent alone,
        and other rules still apply.
      </p>
    </Confirm>
  );
}

/** The two ways of approving that only a held call has. */
export function HeldCallActions({ approval, call }: Omit<FormProps, "onCancel">): ReactNode {
  const [form, setForm] = useState<"edit" | "allow" | null>(null);
  const { data: rule } = useRecord("rules", call.ruleId);
  if (useWhyNotAllowed()) return null;
  const props = { approval, call, onCancel: () => setForm(null) };
  if (form !== null) return form === "edit" ? <EditForm {...props} /> : <AllowForm {...props} />;
  return (
    <div className="flex flex-wrap gap-1">
      <Pill tone="sand" onClick={() => setForm("edit")}>
        Edit it
      </Pill>
      {call.matched === null || rule?.twoOperators ? null : (
        <Pill tone="sand" onClick={() => setForm("allow")}>
          Allow similar calls
        </Pill>
      )}
    </div>
  );
}
