"use client";

import * as Dialog from "@radix-ui/react-dialog";
import clsx from "clsx";
import { type ReactNode, useRef } from "react";
import { Boundary } from "./boundary";
import { Cap } from "./segment";
import type { Tone } from "./tone";

interface SheetProps {
  title: string;
  tone: Tone;
  place: "side" | "centre";
  /** Segments at the right of the bar. */
  controls?: ReactNode;
  onClose: () => void;
  children: ReactNode;
}

/** A modal frame, open for as long as it is rendered. */
export function Sheet({ title, tone, place, controls, onClose, children }: SheetProps): ReactNode {
  const opener = useRef<Element | null>(null);
  const body = useRef<HTMLDivElement>(null);
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        {/* Not Dialog.Overlay: it injects a style element, which a strict content policy refuses. */}
        <div className="fixed inset-0 z-40 bg-black/75" />
        <Dialog.Content
          aria-describedby={undefined}
          data-tone={tone}
          onOpenAutoFocus={(event) => {
            event.preventDefault();
            opener.current = document.activeElement;
            const field = body.current?.querySelector<HTMLElement>(
              "input:not([type=radio]), input:checked",
            );
            (field ?? body.current)?.focus();
          }}
          // The frame gets the focus when the focused element goes, but keys scroll only the body.
          onFocus={({ target, currentTarget }) => {
            if (target === currentTarget) body.current?.focus();
          }}
          onCloseAutoFocus={() => {
            if (opener.current instanceof HTMLElement) opener.current.focus();
          }}
          className={clsx(
            "fixed z-40 flex flex-col bg-black p-2 outline-none md:p-3",
            "[--bar:--spacing(8)] [--inner:--spacing(3)] [--outer:--spacing(7)] [--rail:--spacing(3)] touch:[--bar:--spacing(11)]",
            "md:[--inner:--spacing(5)] md:[--outer:--spacing(14)] md:[--rail:--spacing(12)]",
            place === "side"
              ? "inset-y-0 right-0 w-full max-w-208"
              : "inset-x-0 top-0 mx-auto max-h-dvh w-full max-w-3xl md:top-[10dvh] md:max-h-[80dvh]",
          )}
        >
          <div className="flex h-14 flex-none touch:h-17">
            <div data-turn="down" className="elbow" />
            <div className="-ml-px flex h-(--bar) min-w-0 flex-1 gap-1">
              <span className="flex-1 bg-tone" />
              <Dialog.Title className="caps self-center px-1 text-label whitespace-nowrap text-tone sm:text-title">
                {title}
              </Dialog.Title>
              {controls}
              <Dialog.Close
                data-tone="sand"
                className="key caps flex-none rounded-r-full px-5 text-label"
              >
                Close
              </Dialog.Close>
            </div>
          </div>
          <div className="flex min-h-0 flex-auto">
            <div data-tone="slate" className="my-1 w-(--rail) flex-none bg-tone" />
            <div
              ref={body}
              tabIndex={0}
              className="relative z-10 -my-3 ml-3 flex min-w-0 flex-1 flex-col overflow-y-auto outline-none md:ml-6"
            >
              <Boundary>{children}</Boundary>
            </div>
          </div>
          <div className="flex h-10 flex-none items-end [--bar:--spacing(4)]">
            <div data-turn="up" className="elbow h-full" />
            <div className="-ml-px flex h-(--bar) flex-1 gap-1">
              <span className="flex-1 bg-tone" />
              <Cap side="right" />
            </div>
          </div>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
