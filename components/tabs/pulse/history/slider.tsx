import type { ComponentProps, ReactNode } from "react";

/** A native range input, laid over `children`, which draw its track. */
export function Slider({ children, ...input }: ComponentProps<"input">): ReactNode {
  return (
    <div className="relative h-14 flex-none outline-offset-2 outline-ink has-focus-visible:outline-2">
      <div aria-hidden className="absolute inset-x-1.5 inset-y-0 overflow-clip">
        {children}
      </div>
      <input type="range" {...input} className="scrubber absolute inset-0 size-full" />
    </div>
  );
}
