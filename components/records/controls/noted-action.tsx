"use client";

import { type ReactNode, useState } from "react";
import { type Command, useCommand } from "@/components/records/live/use-command";
import { TextArea } from "@/components/ui/field";
import { Pill } from "@/components/ui/pill";
import { Confirm } from "./confirm";

interface NotedActionProps {
  name: string;
  send: (command: Command, note: string) => Promise<unknown>;
  /** The label of the note's field. */
  asks: string;
}

/** A command that takes nothing but a note. */
export function NotedAction({ name, send, asks }: NotedActionProps): ReactNode {
  const command = useCommand();
  const [note, setNote] = useState<string | null>(null);
  if (note === null) {
    return (
      <Pill tone="sand" onClick={() => setNote("")} className="min-w-28 self-start">
        {name}
      </Pill>
    );
  }
  return (
    <Confirm
      command={command}
      label={name}
      onConfirm={async () => (await send(command, note)) && setNote(null)}
      onCancel={() => {
        command.clear();
        setNote(null);
      }}
    >
      <TextArea autoFocus required label={asks} value={note} onChange={setNote} />
    </Confirm>
  );
}
