import clsx from "clsx";
import type { ReactNode } from "react";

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

/** A pair of brackets around a display. */
export function Bracket({
  className,
  children,
}: {
  className?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <div className={clsx("flex", className)}>
      <Side />
      <div className="min-w-0 flex-1 self-center py-6">{children}</div>
      <Side mirrored />
    </div>
  );
}
