"use client";

import { type ReactNode, useState } from "react";
import { type Command, useCommand } from "@/components/records/live/use-command";
import { TextArea } from "@/components/ui/field";
import { Pill } from "@/components/ui/pill";
import type { Tone } from "@/components/ui/tone";
import { Confirm } from "./confirm";

interface PlainCommandProps {
  label: string;
  tone?: Tone;
  send: (command: Command) => Promise<unknown>;
}

/** A command that takes no input, and so is only a button. */
export function PlainCommand({ label, tone, send }: PlainCommandProps): ReactNode {
  const command = useCommand();
  return <Confirm command={command} label={label} tone={tone} onConfirm={() => send(command)} />;
}

interface CommandWithNoteProps {
  label: string;
  noteLabel: string;
  send: (command: Command, note: string) => Promise<unknown>;
}

/** A command that takes nothing but a note. Its button opens the field for the note. */
export function CommandWithNote({ label, noteLabel, send }: CommandWithNoteProps): ReactNode {
  const command = useCommand();
  const [note, setNote] = useState<string | null>(null);
  if (note === null) {
    return (
      <Pill tone="sand" onClick={() => setNote("")} className="min-w-28 self-start">
        {label}
      </Pill>
    );
  }
  return (
    <Confirm
      command={command}
      label={label}
      onConfirm={async () => (await send(command, note)) && setNote(null)}
      onCancel={() => {
        command.clear();
        setNote(null);
      }}
    >
      <TextArea autoFocus required label={noteLabel} value={note} onChange={setNote} />
    </Confirm>
  );
}
