import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";
import { Anchor } from "./anchor";
import type { Tone } from "./tone";

const SEGMENT = "caps flex flex-none items-center gap-2 px-3 text-label whitespace-nowrap";

/** A labelled piece of a bar. */
export function Segment({
  tone,
  className,
  ...props
}: ComponentProps<"span"> & { tone?: Tone }): ReactNode {
  return (
    <span data-tone={tone} className={clsx(SEGMENT, "bg-tone text-black", className)} {...props} />
  );
}

export function SegmentLink({
  tone = "slate",
  current = false,
  className,
  ...props
}: ComponentProps<typeof Anchor> & { tone?: Tone; current?: boolean }): ReactNode {
  return (
    <Anchor
      data-tone={current ? "ink" : tone}
      aria-current={current || undefined}
      className={clsx(SEGMENT, "key", className)}
      {...props}
    />
  );
}

export function SegmentButton({
  tone = "slate",
  className,
  ...props
}: ComponentProps<"button"> & { tone?: Tone }): ReactNode {
  return (
    <button type="button" data-tone={tone} className={clsx(SEGMENT, "key", className)} {...props} />
  );
}

/** The half-round end of a bar. */
export function Cap({ side }: { side: "left" | "right" }): ReactNode {
  return (
    <span
      className={clsx(
        "w-5 flex-none bg-tone",
        side === "left" ? "rounded-l-full" : "rounded-r-full",
      )}
    />
  );
}

/** A row of `SegmentLink`s with round ends, which switches between the parts of a view. */
export function SegmentNav({ className, ...props }: ComponentProps<"nav">): ReactNode {
  return (
    <nav
      className={clsx(
        "relative flex flex-none flex-wrap gap-1 *:h-7 *:first:rounded-l-full *:last:rounded-r-full max-md:*:grow max-md:*:justify-center max-md:*:px-1.5 md:*:first:pl-4 md:*:last:pr-4 touch:*:h-11 wall:hidden",
        className,
      )}
      {...props}
    />
  );
}
