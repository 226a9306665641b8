"use client";

import type { ReactNode } from "react";
import { useCommand } from "@/components/records/live/use-command";
import { Confirm } from "./confirm";

export function RemoveRule({ id }: { id: string }): ReactNode {
  const command = useCommand();
  return (
    <Confirm
      command={command}
      label="Remove the rule"
      tone="warn"
      onConfirm={() => command.send("DELETE rules/{id}", { id })}
    />
  );
}
