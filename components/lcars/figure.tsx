import type { ReactNode } from "react";
import { Anchor } from "./anchor";
import type { Tone } from "./tone";

export interface FigureProps {
  label: string;
  /** Null is "no data", and `detail` then says why. */
  value: string | null;
  detail?: string;
  href: string;
  tone?: Tone;
}

/** A headline number that leads to what it counts. */
export function Figure({ label, value, detail, href, tone }: FigureProps): ReactNode {
  return (
    <Anchor href={href} data-tone={value === null ? "slate" : tone} className="group flex gap-2">
      <span className="h-10 w-5 flex-none rounded-l-full bg-tone group-hover:bg-ink" />
      <span className="flex min-w-0 gap-x-3 max-xl:flex-col">
        <span className="caps text-figure whitespace-nowrap text-tone tabular-nums">
          {value ?? "No data"}
        </span>
        <span className="min-w-0">
          <span className="caps block text-label group-hover:underline">{label}</span>
          <span className="block text-muted">{detail}</span>
        </span>
      </span>
    </Anchor>
  );
}

export function Figures({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="grid flex-none grid-cols-2 gap-x-6 gap-y-3 md:auto-cols-fr md:grid-flow-col md:grid-cols-none">
      {children}
    </div>
  );
}
