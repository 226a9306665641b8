"use client";

import * as Popover from "@radix-ui/react-popover";
import type { ReactElement, ReactNode } from "react";

interface FlyoutProps {
  label: string;
  trigger: ReactElement;
  children: ReactNode;
}

/** Radix passes over links when it places the focus, so Enter would act on a later control. */
function focusLeadingLink(event: Event): void {
  const first = event.target instanceof Element && event.target.querySelector("a, button, input");
  if (!(first instanceof HTMLAnchorElement)) return;
  event.preventDefault();
  first.focus({ preventScroll: true });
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
          onOpenAutoFocus={focusLeadingLink}
          data-flyout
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
