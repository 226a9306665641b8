import { useState } from "react";
import type { z } from "zod";
import { reportOn } from "@/components/records/controls/triage-controls";
import { type Command, useCommand } from "@/components/records/live/use-command";
import type { TriageBody } from "@/lib/api/triage";
import { TRIAGE_WORDS } from "@/lib/model/triage";

export interface Triage {
  command: Command;
  /** What the last command did, in words. */
  report: string | null;
  /** Rises with each command, so that the queue is fetched again. */
  version: number;
  /** Resolves to whether it was done. */
  act: (body: z.input<typeof TriageBody>) => Promise<boolean>;
  /** Undoes this page's commands, the last first. Undefined if none is left. */
  undo: (() => void) | undefined;
}

export function useTriage(): Triage {
  const command = useCommand();
  const [entries, setEntries] = useState<number[]>([]);
  const [last, setLast] = useState<Pick<Triage, "report" | "version">>({
    report: null,
    version: 0,
  });
  const finish = (report: string | null): void =>
    setLast(({ version }) => ({ report, version: version + 1 }));

  async function act(body: z.input<typeof TriageBody>): Promise<boolean> {
    const sent = await command.send("POST triage", { body });
    if (sent) setEntries((earlier) => [...earlier, sent.answer.entry]);
    finish(sent && reportOn(sent.answer, TRIAGE_WORDS[body.action]));
    return sent !== null;
  }

  async function undo(entry: number): Promise<void> {
    setEntries((earlier) => earlier.filter((each) => each !== entry));
    const sent = await command.send(
      "POST triage/{entry}/undo",
      { entry: String(entry), body: {} },
      ({ isTransient }) => {
        // An undo that may succeed later is offered again, in its place among the others.
        if (isTransient) setEntries((earlier) => [...earlier, entry].sort((a, b) => a - b));
      },
    );
    finish(sent && reportOn(sent.answer, "put back"));
  }

  const entry = entries.at(-1);
  // While a command is under way, the last entry is not yet the one that the operator means.
  const canUndo = entry !== undefined && !command.busy;
  return { command, ...last, act, undo: canUndo ? () => void undo(entry) : undefined };
}
