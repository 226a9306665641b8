"use client";

import clsx from "clsx";
import { type ReactNode, useState } from "react";
import { useOpenHref } from "@/components/records/format/hrefs";
import { LongText } from "@/components/records/format/long-text";
import { Time } from "@/components/records/format/time";
import { Anchor } from "@/components/ui/anchor";
import type { Tone } from "@/components/ui/tone";
import { kindInfoOf } from "@/lib/model/catalogue";
import { callTargetOf } from "@/lib/rules/judge";
import type { RunStep } from "@/lib/runs/model";
import { cutTo, LONGEST } from "@/lib/text/cut";
import { durationInWords } from "@/lib/text/words";
import { ToolInput } from "./tool-input";

const LABELS: Record<Exclude<RunStep["type"], "tool">, [label: string, tone: Tone]> = {
  prompt: ["Prompt", "orange"],
  reply: ["Reply", "lilac"],
  words: ["From a hook", "sand"],
  error: ["Error", "bad"],
};

const STATES: Record<NonNullable<RunStep["call"]>["state"], [words: string | null, tone: Tone]> = {
  ok: [null, "blue"],
  unfinished: ["no result yet", "warn"],
  failed: ["failed", "bad"],
  denied: ["denied", "rose"],
};

const INDENTS = ["", "ml-6", "ml-12"];

function scrollToCentre(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "center" });
}

function Step({ step, isMarked }: { step: RunStep; isMarked: boolean }): ReactNode {
  const { type, call, text, depth, at } = step;
  const openHref = useOpenHref();
  const [isOpen, setOpen] = useState(isMarked);
  const [wasMarked, setWasMarked] = useState(isMarked);
  if (isMarked !== wasMarked) {
    setWasMarked(isMarked);
    if (isMarked) setOpen(true);
  }

  const [state, stateTone] = STATES[call?.state ?? "ok"];
  const [label, tone] = type === "tool" ? [call?.tool ?? "", stateTone] : LABELS[type];
  const remarks = [
    depth > 0 && "subagent",
    state,
    call?.edited && "edited by a hook",
    typeof call?.durationMs === "number" && durationInWords(call.durationMs),
  ];
  return (
    <li
      ref={isMarked ? scrollToCentre : null}
      aria-current={isMarked || undefined}
      data-tone={tone}
      className={clsx("stripe flex flex-col gap-1 py-1", INDENTS[Math.min(depth, 2)])}
    >
      <p className="caption flex flex-wrap items-baseline gap-x-3">
        <span className="text-label text-tone">{label}</span>
        <span>{remarks.filter(Boolean).join(", ")}</span>
        <span className="ml-auto">
          <Time at={at} />
        </span>
      </p>
      {call ? (
        <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
          <summary className="cursor-pointer truncate font-mono touch:py-3">
            {Object.keys(call.input).length > 0
              ? cutTo(callTargetOf(call.input), LONGEST.heading)
              : "Its input is not known."}
          </summary>
          {isOpen ? (
            <div className="mt-2 flex flex-col gap-2">
              <ToolInput input={call.input} />
              {text ? (
                <pre
                  aria-label="Result"
                  className="border-l-2 border-rule pl-3 font-mono text-muted"
                >
                  <LongText text={text} />
                </pre>
              ) : null}
            </div>
          ) : null}
        </details>
      ) : (
        <p>
          <LongText text={text ?? ""} />
        </p>
      )}
      {call?.wrote.map((record) => (
        <p key={record.id} className="text-muted">
          It wrote the {kindInfoOf(record.kind).noun[0]}{" "}
          <Anchor href={openHref(record)} className="text-ink underline">
            {record.title}
          </Anchor>
          .
        </p>
      ))}
    </li>
  );
}

/** The steps of a run. The one with the id `marked` is opened and scrolled to. */
export function StepList({
  steps,
  marked = null,
}: {
  steps: RunStep[];
  marked?: string | null;
}): ReactNode {
  return (
    <ol aria-label="Steps" className="flex flex-col gap-1">
      {steps.map((step) => (
        <Step key={step.id} step={step} isMarked={step.id === marked} />
      ))}
    </ol>
  );
}
