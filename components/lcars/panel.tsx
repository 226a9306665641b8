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
  children: ReactNode;
}

/** A titled bar over open black. */
export function Panel({ title, tone, controls, note, className, children }: PanelProps): ReactNode {
  const id = useId();
  return (
    <section
      aria-labelledby={id}
      data-tone={tone}
      className={clsx("flex min-w-0 flex-col gap-3", className)}
    >
      <div className="flex h-6 flex-none gap-1">
        <Cap side="left" />
        <h2
          id={id}
          className="caps min-w-0 overflow-x-clip px-1 text-title text-ellipsis whitespace-nowrap text-tone"
        >
          {title}
        </h2>
        <span className="h-2 flex-1 self-center bg-tone" />
        {controls}
        <Cap side="right" />
      </div>
      {note ? <p className="max-w-3xl flex-none text-muted">{note}</p> : null}
      <Boundary>{children}</Boundary>
    </section>
  );
}
