import type { ReactNode } from "react";
import { useTotal } from "@/components/records/list/use-list";
import { useSummary } from "@/components/records/live/provider";
import { SegmentLink } from "@/components/ui/segment";
import { formatNumber } from "@/lib/text/words";
import { listedParts, type ViewPart, type Place } from "./tabs";

function Total({ of: [kind, query] }: { of: NonNullable<ViewPart["counts"]> }): ReactNode {
  const total = useTotal(kind, query);
  return (
    <span className="min-w-2 font-light">{total === undefined ? null : formatNumber(total)}</span>
  );
}

/** Switches between the parts of a view, if it has more than one to show. */
export function PartSwitch({ place: { view, part: current } }: { place: Place }): ReactNode {
  const parts = listedParts({ views: [view] }, useSummary("counts"), current);
  if (parts.length < 2) return null;
  return (
    <nav
      aria-label={`Parts of ${view.label}`}
      className="relative mb-3 flex flex-none flex-wrap gap-1 md:mb-4 wall:hidden"
    >
      {parts.map((part) => (
        <SegmentLink
          key={part.href}
          href={part.href}
          current={part === current}
          tone="slate"
          className="h-7 first:rounded-l-full last:rounded-r-full max-md:grow max-md:justify-center max-md:px-1.5 md:first:pl-4 md:last:pr-4 touch:h-11"
        >
          {part.label} {part.counts ? <Total of={part.counts} /> : null}
        </SegmentLink>
      ))}
    </nav>
  );
}
