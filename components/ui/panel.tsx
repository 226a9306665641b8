import clsx from "clsx";
import { type ReactNode, useId } from "react";
import { Boundary } from "./boundary";
import { Cap } from "./segment";
import type { Tone } from "./tone";

export interface PanelProps {
  title: string;
  tone?: Tone;
  /** Segments at the right of the bar. */
  controls?: ReactNode;
  /** What the panel shows, in plain words. */
  note?: ReactNode;
  className?: string;
  children?: ReactNode;
}

/** A section of a page: a title bar, with the content below it. */
export function Panel({ title, tone, controls, note, className, children }: PanelProps): ReactNode {
  const id = useId();
  return (
    <section
      aria-labelledby={id}
      data-tone={tone}
      className={clsx("flex min-w-0 flex-col gap-3", className)}
    >
      {/* The last cap hangs in the padding, so that it never wraps onto a line by itself. */}
      <div
        data-thin-bar
        className="flex flex-none flex-wrap justify-end gap-1 pr-6 *:last:-mr-6 *:h-6 wall:*:[:is(a,button):not([aria-current])]:hidden"
      >
        <Cap side="left" />
        <h2
          id={id}
          className="caps h-auto! max-w-max min-w-0 grow-999 basis-[min-content] px-1 wrap-break-word text-title text-tone"
        >
          {title}
        </h2>
        <span className="flex-1 bg-tone bg-clip-content py-2" />
        {controls}
        <Cap side="right" />
      </div>
      {note ? <p className="max-w-3xl flex-none text-muted">{note}</p> : null}
      <Boundary>{children}</Boundary>
    </section>
  );
}
