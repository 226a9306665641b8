"use client";

import { type ReactNode, useState } from "react";
import { Confirm } from "@/components/control/confirm";
import { Panel } from "@/components/lcars/panel";
import { Pill } from "@/components/lcars/pill";
import { useList } from "@/components/list/use-list";
import { useCommand } from "@/components/live/use-command";
import { MAX_LIMIT } from "@/lib/list/query";

/** Halts or releases every agent whose budget is a row that Compositor can write to. */
export function HaltAll(): ReactNode {
  const command = useCommand();
  const [action, setAction] = useState<"halt" | "release" | null>(null);
  const budgets = (useList("budgets", `limit=${MAX_LIMIT}`, "flowing").rows?.shown ?? []).flatMap(
    ({ record }) => (record.kind === "budgets" && record.origins[0]?.table ? record : []),
  );
  const affected = {
    halt: budgets.filter(({ exhausted }) => !exhausted),
    release: budgets.filter(({ held }) => held),
  };
  if (budgets.length === 0) return null;

  async function apply(which: "halt" | "release"): Promise<void> {
    for (const { id } of affected[which]) {
      if (!(await command.send(`budgets/${id}/change`, { action: which }))) return;
    }
    setAction(null);
  }

  return (
    <Panel
      title="Halt by budget"
      tone="warn"
      note="Unlike a pause, this is written in each agent's database, so it outlasts a reboot. Open a budget to reset or change it."
    >
      {action ? (
        <Confirm
          command={command}
          label={`Confirm ${action}`}
          onConfirm={() => apply(action)}
          onCancel={() => setAction(null)}
        >
          <p>At their next cycle: {affected[action].map(({ agent }) => agent).join(", ")}.</p>
        </Confirm>
      ) : (
        <div className="flex gap-1">
          {affected.halt.length > 0 ? (
            <Pill tone="warn" onClick={() => setAction("halt")}>
              Halt all
            </Pill>
          ) : null}
          {affected.release.length > 0 ? (
            <Pill tone="good" onClick={() => setAction("release")}>
              Release all
            </Pill>
          ) : null}
        </div>
      )}
    </Panel>
  );
}
