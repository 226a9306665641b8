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
