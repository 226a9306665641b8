import type { ReactNode } from "react";
import { useTotal } from "@/components/records/list/use-list";
import { useSummary } from "@/components/records/live/provider";
import { SegmentLink, SegmentNav } from "@/components/ui/segment";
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
    <SegmentNav aria-label={`Parts of ${view.label}`} className="mb-3 md:mb-4">
      {parts.map((part) => (
        <SegmentLink key={part.href} href={part.href} current={part === current}>
          {part.label} {part.counts ? <Total of={part.counts} /> : null}
        </SegmentLink>
      ))}
    </SegmentNav>
  );
}
