import type { ComponentProps, ReactNode } from "react";
import { Pill } from "@/components/ui/pill";
import { singleClick } from "@/components/ui/single-click";
import type { Command } from "./use-command";

interface CommandPillProps extends Omit<ComponentProps<typeof Pill>, "onClick"> {
  command: Pick<Command, "whyNotAllowed" | "busy">;
  onPress: () => unknown;
}

/**
 * A button that sends a command at one press, with no step to confirm it. It is absent for a caller
 * who may not use it, and does nothing while the command is under way.
 */
export function CommandPill({ command, onPress, ...pill }: CommandPillProps): ReactNode {
  if (command.whyNotAllowed) return null;
  return <Pill {...pill} disabled={command.busy} onClick={singleClick(onPress)} />;
}
