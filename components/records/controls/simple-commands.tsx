"use client";

import { type ReactNode, useState } from "react";
import { create } from "zustand";
import { type Command, useCommand } from "@/components/records/live/use-command";
import { TextArea } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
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

/** The notes that are being typed. They are kept here, to outlast a visit to another page. */
const useDrafts = create<Record<string, string | null>>(() => ({}));

interface CommandWithNoteProps {
  /** The id of the record that the command is on. */
  id: string;
  label: string;
  noteLabel: string;
  /** Whether the command suits the record as it is now. If not, only a typed note is shown. */
  applies?: boolean;
  send: (command: Command, note: string) => Promise<unknown>;
}

/** A command that takes nothing but a note. Its button opens the field for the note. */
export function CommandWithNote({
  id,
  label,
  noteLabel,
  applies = true,
  send,
}: CommandWithNoteProps): ReactNode {
  const command = useCommand();
  const key = `${label} ${id}`;
  const note = useDrafts((drafts) => drafts[key] ?? null);
  const setNote = (text: string | null): void => useDrafts.setState({ [key]: text });
  // A draft from earlier must not take the focus, or keys meant for the page would send or drop it.
  const [wasOpened, setOpened] = useState(false);
  function open(): void {
    setOpened(true);
    setNote("");
  }
  if (!applies && !note) return null;
  if (note === null) {
    return (
      <Pill tone="sand" onClick={open} className="min-w-28 self-start">
        {label}
      </Pill>
    );
  }
  return (
    <Confirm
      command={command}
      label={label}
      disabled={!applies}
      onConfirm={async () => (await send(command, note)) && setNote(null)}
      onCancel={() => {
        command.clear();
        setNote(null);
      }}
    >
      <TextArea autoFocus={wasOpened} required label={noteLabel} value={note} onChange={setNote} />
      {applies || command.busy ? null : (
        <Notice role="alert" title="This no longer applies" tone="warn">
          The record changed while you were writing, so your note was not recorded.
        </Notice>
      )}
    </Confirm>
  );
}
