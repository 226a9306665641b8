import { type ReactNode, useEffect, useRef } from "react";
import { Cap, SegmentLink } from "@/components/lcars/segment";
import { useSummary } from "@/components/live/provider";
import { formatNumber } from "@/components/record/words";
import type { Tab, View } from "./tabs";

/** A tab's views, as the segments of the lower bar. One with no records is greyed. */
export function ViewBar({ tab, current }: { tab: Tab; current: View }): ReactNode {
  const counts = useSummary("counts");
  const bar = useRef<HTMLElement>(null);
  useEffect(() => {
    bar.current
      ?.querySelector("[aria-current]")
      ?.scrollIntoView({ block: "nearest", inline: "center" });
  }, [current]);

  return (
    <div data-trim data-tone="orange" className="flex min-w-0 flex-1 gap-1">
      <nav
        ref={bar}
        aria-label={`${tab.label} views`}
        className="flex min-w-0 flex-1 gap-1 overflow-x-auto [scrollbar-width:none]"
      >
        {tab.views.map((view) => {
          const count = view.counts && counts[view.counts];
          return (
            <SegmentLink
              key={view.href}
              href={view.href}
              current={view === current}
              tone={view.counts && !count ? "slate" : tab.tone}
              className="justify-end xl:min-w-24"
            >
              {view.label}
              {count ? <span className="font-light">{formatNumber(count)}</span> : null}
            </SegmentLink>
          );
        })}
        <span className="flex-1 bg-tone" />
      </nav>
      <Cap side="right" />
    </div>
  );
}
