"use client";

import * as Popover from "@radix-ui/react-popover";
import type { ReactElement, ReactNode } from "react";

interface FlyoutProps {
  label: string;
  trigger: ReactElement;
  children: ReactNode;
}

/** A small sheet that opens beside its trigger. */
export function Flyout({ label, trigger, children }: FlyoutProps): ReactNode {
  return (
    <Popover.Root>
      <Popover.Trigger asChild>{trigger}</Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label={label}
          align="end"
          sideOffset={4}
          collisionPadding={8}
          data-tone="sand"
          className="z-50 max-h-(--radix-popover-content-available-height) max-w-[min(24rem,100vw-1rem)] overflow-y-auto rounded-l-3xl border-y-4 border-r-4 border-l-16 border-tone bg-black p-3 outline-none"
        >
          {children}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

export const FlyoutClose = Popover.Close;
