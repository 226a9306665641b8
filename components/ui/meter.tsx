import clsx from "clsx";
import type { ReactNode } from "react";

const CELLS = 20;

/** A row of cells, lit up to `share` (0 to 1). The figure itself must be written beside it. */
export function Meter({ share }: { share: number }): ReactNode {
  const lit = share >= 1 ? CELLS : Math.min(CELLS - 1, Math.ceil(share * CELLS));
  return (
    <span aria-hidden className="flex h-2 gap-0.5 overflow-clip rounded-full">
      {Array.from({ length: CELLS }, (_, cell) => (
        <span key={cell} className={clsx("flex-1", cell < lit ? "bg-tone" : "bg-rule")} />
      ))}
    </span>
  );
}
