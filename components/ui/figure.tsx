import clsx from "clsx";
import type { ReactNode } from "react";
import { Anchor } from "./anchor";
import type { Tone } from "./tone";

export interface FigureProps {
  label: string;
  /** Null is "no data", and `detail` then says why. */
  value: string | null;
  detail: string;
  href: string;
  tone?: Tone;
}

/** A headline number that leads to what it counts. */
export function Figure({ label, value, detail, href, tone }: FigureProps): ReactNode {
  return (
    <Anchor
      href={href}
      data-tone={value === null ? "slate" : tone}
      className="group flex items-start gap-2"
    >
      <span className="key caps flex h-10 touch:h-11 min-w-12 flex-none items-center justify-end rounded-l-full pr-2 pl-3 text-title tabular-nums md:min-w-20">
        {value ?? "–"}
      </span>
      <span className="min-w-0">
        <span className="caps block text-label text-tone group-hover:underline">{label}</span>
        <span className="block text-muted">{value === null ? `No data: ${detail}` : detail}</span>
      </span>
    </Anchor>
  );
}

/** With `long`, each figure has room for a sentence, and a row of its own on a phone. */
export function Figures({ long, children }: { long?: boolean; children: ReactNode }): ReactNode {
  return (
    <div
      className={clsx(
        "grid flex-none gap-x-1 gap-y-3 md:gap-x-6",
        long
          ? "md:grid-cols-[repeat(auto-fit,minmax(--spacing(56),1fr))]"
          : "grid-cols-2 md:grid-cols-[repeat(auto-fit,minmax(--spacing(48),1fr))]",
      )}
    >
      {children}
    </div>
  );
}
