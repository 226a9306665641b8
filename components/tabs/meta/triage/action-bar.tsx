import type { ReactNode } from "react";
import { Pill } from "@/components/ui/pill";

export interface ActionButton {
  key: string;
  label: string;
  /** Undefined while the action cannot be taken. */
  run: (() => void) | undefined;
}

/** A row of buttons, each of which shows its shortcut key. */
export function ActionBar({ buttons }: { buttons: ActionButton[] }): ReactNode {
  return (
    <div role="group" aria-label="Actions" className="flex flex-none flex-wrap gap-1 wall:hidden">
      {buttons.map(({ key, label, run }) => (
        <Pill
          key={key}
          tone="sand"
          disabled={!run}
          aria-keyshortcuts={key}
          onClick={run}
          className="max-w-32 grow justify-center! px-1.5!"
        >
          <span aria-hidden className="text-prose max-md:hidden">
            {key}
          </span>
          {label}
        </Pill>
      ))}
    </div>
  );
}
