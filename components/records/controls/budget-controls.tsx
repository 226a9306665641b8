"use client";

import { type ReactNode, useState } from "react";
import { BudgetReading } from "@/components/records/format/budget-reading";
import { RecordList } from "@/components/records/list/record-list";
import { useCommand } from "@/components/records/live/use-command";
import { TextField } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { Pill } from "@/components/ui/pill";
import type { BudgetBody } from "@/lib/api/commands";
import type { Budget } from "@/lib/model/kinds/budgets";
import { budgetInWords } from "@/lib/text/words";
import { Confirm, NotAllowed } from "./confirm";
import { FailingWrites } from "./failing-writes";

type Action = BudgetBody["action"];

const NAMES: Record<Action, string> = {
  reset: "Reset",
  cutoff: "Change cutoff",
  halt: "Halt",
  release: "Release",
};

function effectOf(action: Action, { held, form }: Budget): string {
  return {
    reset: `Sets what is spent, and its count of blocked actions, to zero, and records an audit of the actions above.${held ? ` It also ends the halt by ${held.by}.` : ""}`,
    cutoff:
      form === "spent"
        ? "It halts once it has spent this much. 0 is unlimited."
        : "It halts once it has spent this much.",
    halt: "Leaves it nothing to spend, so that it halts at its next cycle. Release restores the earlier figures.",
    release: `Goes back to ${held ? budgetInWords(held) : "its earlier budget"}, so that it works again from its next cycle.`,
  }[action];
}

export function BudgetControls({ budget }: { budget: Budget }): ReactNode {
  const { id, agent, held, exhausted, lastAudit, origins, form } = budget;
  const command = useCommand();
  const [action, setAction] = useState<Action | null>(null);
  const [cutoff, setCutoff] = useState("");
  const offered: Action[] = held
    ? ["release", "reset"]
    : exhausted
      ? ["reset", "cutoff"]
      : ["reset", "cutoff", "halt"];

  function open(chosen: Action): void {
    if (chosen === action) return;
    command.clear();
    setCutoff(String(budget.cutoff ?? 0));
    setAction(chosen);
  }

  async function change(): Promise<void> {
    if (action === null) return;
    const body = { action, cutoff: Number(cutoff) };
    if (await command.send("POST budgets/{id}/change", { id, body })) setAction(null);
  }

  const [shown] = origins;
  if (!shown?.table) {
    return (
      <Notice title="It cannot be changed from here">
        It is known only from a mesh-state file. Watch the agent&apos;s database to control it.
      </Notice>
    );
  }
  const otherDatabase = origins.find(
    ({ folder, path, table }) => table !== null && folder === shown.folder && path !== shown.path,
  );
  return (
    <div className="flex w-full flex-col gap-3">
      <BudgetReading budget={budget} />
      {otherDatabase ? (
        <Notice title={`${otherDatabase.path} has a budget too`} tone="warn">
          The one in {shown.path} is shown and changed here. Some versions of the sync script use
          only the other, so pause the agent if it must stop.
        </Notice>
      ) : null}
      {held ? (
        <Notice title={`Halted by ${held.by}`} tone="warn">
          Before that it had spent {budgetInWords(held)}.
        </Notice>
      ) : null}
      <FailingWrites agent={agent} database={`${shown.folder}/${shown.path}`} />
      {command.whyNotAllowed ? (
        <NotAllowed reason={command.whyNotAllowed} />
      ) : (
        <div className="flex flex-wrap gap-1">
          {offered.map((each) => (
            <Pill
              key={each}
              tone={each === action ? "ink" : each === "halt" ? "warn" : "sand"}
              aria-pressed={each === action}
              onClick={() => open(each)}
              className="min-w-28"
            >
              {NAMES[each]}
            </Pill>
          ))}
        </div>
      )}
      {action === "reset" ? (
        <RecordList
          plain
          list="actions"
          name="unaudited"
          title={lastAudit ? "Since the last audit" : "Never audited"}
          tone="orange"
          base={{ agent: agent ?? "", ...(lastAudit && { "at.from": lastAudit }) }}
          empty={{ title: "No actions", text: "It has recorded none in that time." }}
          className="[--list-height:35dvh] lg:h-80"
        />
      ) : null}
      {action ? (
        <Confirm
          key={action}
          command={command}
          label={`Confirm ${action}`}
          disabled={!offered.includes(action)}
          // A halt depends on no figures, and `spent` is left out since it changes all the time.
          dependsOn={
            action !== "halt" && offered.includes(action)
              ? {
                  facts: [held, budget.cutoff, lastAudit],
                  ifChanged: "The budget above is as it stands now. You have changed nothing yet.",
                }
              : null
          }
          onConfirm={change}
          onCancel={() => setAction(null)}
        >
          {action === "cutoff" ? (
            <TextField
              autoFocus
              required
              label="New cutoff"
              type="number"
              min={form === "spent" ? 0 : 1}
              value={cutoff}
              onChange={setCutoff}
              className="w-40"
            />
          ) : null}
          {offered.includes(action) || command.busy ? (
            <p className="text-muted">{effectOf(action, budget)}</p>
          ) : (
            <Notice role="alert" title="This no longer applies" tone="warn">
              It was {action === "release" ? "released" : "halted"} while this form was open.
            </Notice>
          )}
          {form === "remaining" ? (
            <p className="text-warn">
              If its sync script is in a cycle now, it overwrites what is left when that cycle ends.
              To avoid that, pause the agent first, and let the cycle end.
            </p>
          ) : null}
        </Confirm>
      ) : null}
    </div>
  );
}
