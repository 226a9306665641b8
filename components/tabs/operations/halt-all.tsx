"use client";

import { type ReactNode, useState } from "react";
import { Confirm } from "@/components/records/controls/confirm";
import { useRecords } from "@/components/records/list/use-list";
import { NotLoadedPanel } from "@/components/records/live/not-loaded";
import { useCommand } from "@/components/records/live/use-command";
import { Panel } from "@/components/ui/panel";
import { Pill } from "@/components/ui/pill";
import type { Budget } from "@/lib/model/kinds/budgets";

type Action = "halt" | "release";

function agentsOf(budgets: Budget[]): string {
  return budgets.map(({ agent }) => agent).join(", ");
}

/** Halts or releases every agent whose budget is a row that Compositor can write to. */
export function HaltAll(): ReactNode {
  const command = useCommand();
  const [form, setForm] = useState<{ action: Action; budgets: Budget[] } | null>(null);
  const [failures, setFailures] = useState<Budget[]>([]);
  const { records, problem } = useRecords("budgets");
  const budgets = records?.filter(({ origins }) => origins[0]?.table) ?? [];
  const affected = {
    halt: budgets.filter(({ exhausted }) => !exhausted),
    release: budgets.filter(({ held }) => held),
  };
  if (budgets.length === 0)
    return problem && <NotLoadedPanel title="Halt by budget" tone="warn" problem={problem} />;

  // The form acts on the budgets that it named when it opened, except those already changed.
  const isNamed = ({ id }: Budget): boolean =>
    form?.budgets.some((each) => each.id === id) ?? false;
  const named = form ? affected[form.action].filter(isNamed) : [];
  const unnamed = form ? affected[form.action].filter((budget) => !isNamed(budget)) : [];
  const stillFailing = named.filter(({ id }) => failures.some((each) => each.id === id));

  function open(action: Action): void {
    command.clear();
    setFailures([]);
    setForm({ action, budgets: affected[action] });
  }

  async function apply(action: Action): Promise<void> {
    // One budget that is slow, or cannot be changed, must not leave the other agents running.
    const sent = await Promise.all(
      named.map(({ id }) => command.send("POST budgets/{id}/change", { id, body: { action } })),
    );
    const failed = named.filter((_, place) => sent[place]?.answer.failure !== null);
    setFailures(failed);
    if (failed.length === 0) setForm(null);
  }

  return (
    <Panel
      title="Halt by budget"
      tone="warn"
      note="Unlike a pause file, this outlasts a reboot on every runtime. Open a budget to reset or change it."
    >
      {form ? (
        <Confirm
          focusOn="confirm"
          command={command}
          label={`Confirm ${form.action}`}
          disabled={named.length === 0}
          onConfirm={() => apply(form.action)}
          onCancel={() => setForm(null)}
        >
          <p>
            {named.length > 0
              ? `This ${form.action}s ${agentsOf(named)}, from the next cycle.`
              : `No agent that this form named is left to ${form.action}.`}
          </p>
          {unnamed.length > 0 ? (
            <p role="alert" className="text-warn">
              This leaves out {agentsOf(unnamed)}, which changed after the form was opened.
            </p>
          ) : null}
          {stillFailing.length > 0 ? (
            <p role="alert" className="text-warn">
              It has not taken effect for {agentsOf(stillFailing)}.
            </p>
          ) : null}
        </Confirm>
      ) : (
        <div className="flex gap-1">
          {affected.halt.length > 0 ? (
            <Pill tone="warn" onClick={() => open("halt")}>
              Halt all
            </Pill>
          ) : null}
          {affected.release.length > 0 ? (
            <Pill tone="good" onClick={() => open("release")}>
              Release all
            </Pill>
          ) : null}
        </div>
      )}
    </Panel>
  );
}
