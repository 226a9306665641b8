"use client";

import { type ReactNode, useState } from "react";
import { useCommand } from "@/components/records/live/use-command";
import type { Triaged } from "@/lib/api/triage";
import { type Claim, isClosedClaim } from "@/lib/model/kinds/claims";
import type { Flag } from "@/lib/model/kinds/flags";
import { counted, formatNumber } from "@/lib/text/words";
import { Confirm } from "./confirm";
import { CommandWithNote } from "./simple-commands";

const ACTIONS = [
  { action: "resolve", label: "Resolve", noteLabel: "What settles it" },
  { action: "verify", label: "Verify", noteLabel: "How you checked it" },
  { action: "refute", label: "Refute", noteLabel: "What shows it to be false" },
  { action: "reopen", label: "Reopen", noteLabel: "Why it is open again" },
] as const;

function offeredFor(record: Flag | Claim): (typeof ACTIONS)[number]["action"][] {
  if (record.kind === "flags") return [record.resolved ? "reopen" : "resolve"];
  return isClosedClaim(record) ? ["reopen"] : ["verify", "refute"];
}

/** Closes or reopens one flag or claim, with a note. */
export function TriageControls({ record }: { record: Flag | Claim }): ReactNode {
  const { kind, id } = record;
  return (
    <div className="flex flex-wrap gap-x-1 gap-y-3 *:[form]:w-full">
      {ACTIONS.map(({ action, ...labels }) => (
        <CommandWithNote
          key={action}
          id={id}
          {...labels}
          applies={offeredFor(record).includes(action)}
          send={({ send }, note) => {
            if (action === "resolve")
              return send("POST flags/{id}/resolution", { id, body: { note } });
            if (action === "verify")
              return send("POST claims/{id}/verification", { id, body: { note } });
            return send("POST triage", { body: { kind, ids: [id], action, note } });
          }}
        />
      ))}
    </div>
  );
}

/** What a triage or its undo did, in words. */
export function reportOn({ changed, unchanged, failure }: Triaged, done: string): string {
  return [
    `${formatNumber(changed)} ${done}.`,
    unchanged > 0 && `${counted(unchanged, "left as it was", "left as they were")}.`,
    failure !== null &&
      `An agent's database has not been written: ${failure}. Settings › Audit follows the delivery.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function UndoTriage({ entry }: { entry: number }): ReactNode {
  const command = useCommand();
  const [undone, setUndone] = useState<Triaged | null>(null);
  if (undone) return <p role="status">{reportOn(undone, "put back")}</p>;
  async function undo(): Promise<void> {
    const sent = await command.send("POST triage/{entry}/undo", { entry: String(entry), body: {} });
    setUndone(sent?.answer ?? null);
  }
  return <Confirm command={command} label="Undo this triage" onConfirm={undo} />;
}
