"use client";

import type { ReactNode } from "react";
import { useCommand } from "@/components/records/live/use-command";
import { Confirm } from "./confirm";

/** Sends a delivery that was given up, exactly as it was recorded. */
export function SendAgain({ id }: { id: string }): ReactNode {
  const command = useCommand();
  return (
    <Confirm
      command={command}
      label="Send again"
      onConfirm={() => command.send("POST deliveries/{id}/retry", { id, body: {} })}
    />
  );
}
