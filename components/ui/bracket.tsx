import clsx from "clsx";
import type { ReactNode } from "react";
import type { Tone } from "./tone";

function Side({ mirrored }: { mirrored?: boolean }): ReactNode {
  return (
    <div
      className={clsx(
        "flex flex-none flex-col gap-1 [--bar:--spacing(2)] [--inner:--spacing(2)] [--outer:--spacing(5)] [--rail:--spacing(3)] md:[--inner:--spacing(4)] md:[--outer:--spacing(10)] md:[--rail:--spacing(8)]",
        mirrored && "-scale-x-100",
      )}
    >
      <span data-turn="down" className="elbow h-16" />
      <span className="w-(--rail) flex-1 bg-tone" />
      <span data-turn="up" className="elbow h-16" />
    </div>
  );
}

/** A display between a pair of brackets, in the middle of the space that it is given. */
export function Bracket({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode {
  return (
    <section data-tone={tone} className="grid h-full place-items-center">
      <div className="flex w-full max-w-3xl">
        <Side />
        <div className="min-w-0 flex-1 self-center py-6">{children}</div>
        <Side mirrored />
      </div>
    </section>
  );
}
