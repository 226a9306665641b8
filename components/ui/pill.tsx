import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";
import { Anchor } from "./anchor";
import type { Tone } from "./tone";

const PILL =
  "key caps inline-flex h-8 flex-none items-center justify-end gap-2 rounded-full px-4 text-label whitespace-nowrap touch:min-h-11";

/** A disabled pill ignores presses but keeps the focus, which the native attribute would drop. */
export function Pill({
  tone,
  className,
  disabled,
  onClick,
  ...props
}: ComponentProps<"button"> & { tone?: Tone }): ReactNode {
  return (
    <button
      type="button"
      data-tone={disabled ? "slate" : tone}
      aria-disabled={disabled}
      onClick={disabled ? (event) => event.preventDefault() : onClick}
      onKeyDown={(event) => {
        // An Enter that is held down presses once, even if the focus moves on to another pill.
        if (event.key === "Enter" && event.repeat) event.preventDefault();
      }}
      className={clsx(PILL, className)}
      {...props}
    />
  );
}

export function PillLink({
  tone,
  className,
  ...props
}: ComponentProps<typeof Anchor> & { tone?: Tone }): ReactNode {
  return <Anchor data-tone={tone} className={clsx(PILL, className)} {...props} />;
}
