"use client";

import { type ReactNode, useState } from "react";
import { useCommand } from "@/components/records/live/use-command";
import { TextArea } from "@/components/ui/field";
import { Pill } from "@/components/ui/pill";
import { Confirm } from "./confirm";

interface NotedActionProps {
  name: string;
  route:
    | "POST flags/{id}/resolution"
    | "POST claims/{id}/verification"
    | "POST followups/{id}/closure"
    | "POST deliveries/{id}/abandonment";
  id: string;
  /** The label of the note's field. */
  asks: string;
}

/** A command that takes nothing but a note. */
export function NotedAction({ name, route, id, asks }: NotedActionProps): ReactNode {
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
      onConfirm={() => command.send(route, { id, body: { note } })}
      onCancel={() => {
        command.clear();
        setNote(null);
      }}
    >
      <TextArea
        autoFocus
        required
        label={asks}
        value={note}
        onChange={(event) => setNote(event.target.value)}
      />
    </Confirm>
  );
}
