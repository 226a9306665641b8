import clsx from "clsx";
import type { ReactNode } from "react";

function Side({ mirrored }: { mirrored?: boolean }): ReactNode {
  return (
    <div className={clsx("flex w-6 flex-none flex-col gap-1 md:w-14", mirrored && "-scale-x-100")}>
      <span className="h-14 rounded-tl-3xl border-t-8 border-l-12 border-tone md:rounded-tl-[2.5rem] md:border-l-24" />
      <span className="w-3 flex-1 bg-tone md:w-6" />
      <span className="h-14 rounded-bl-3xl border-b-8 border-l-12 border-tone md:rounded-bl-[2.5rem] md:border-l-24" />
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
