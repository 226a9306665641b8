import { type ReactNode, useEffect, useRef } from "react";
import { Flyout, FlyoutClose } from "@/components/lcars/flyout";
import { PillLink } from "@/components/lcars/pill";
import { Cap, SegmentLink } from "@/components/lcars/segment";
import { useSummary } from "@/components/live/provider";
import { formatNumber } from "@/components/record/words";
import type { Tab, View } from "./tabs";

/** Up to this many views fit a desktop with their counts. */
const ROOMY = 9;

/**
 * A tab's views, as the segments of the lower bar. One with no records is greyed. A narrow bar
 * scrolls, so a menu lists them too.
 */
export function ViewBar({ tab, current }: { tab: Tab; current: View }): ReactNode {
  const counts = useSummary("counts");
  const crowded = tab.views.length > ROOMY;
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
        {tab.views
          .filter((view) => !view.tucked || view === current)
          .map((view) => {
            const count = view.counts && counts[view.counts];
            return (
              <SegmentLink
                key={view.href}
                href={view.href}
                current={view === current}
                tone={view.counts && !count ? "slate" : tab.tone}
                className={crowded ? "justify-end px-2!" : "justify-end xl:min-w-24"}
              >
                {view.label}
                {count && !crowded ? (
                  <span className="font-light">{formatNumber(count)}</span>
                ) : null}
              </SegmentLink>
            );
          })}
        <span className="h-3 flex-1 bg-tone" />
      </nav>
      <Flyout
        label={`All views of ${tab.label}`}
        trigger={
          <button
            type="button"
            aria-label="All views"
            data-tone="sand"
            className="key caps flex-none px-2 text-right text-label md:w-24 md:px-3"
          >
            Views
          </button>
        }
      >
        <div className="flex flex-col gap-1">
          {tab.views.map((view) => (
            <FlyoutClose key={view.href} asChild>
              <PillLink
                href={view.href}
                tone={view === current ? "ink" : tab.tone}
                className="w-40"
              >
                {view.label}
              </PillLink>
            </FlyoutClose>
          ))}
        </div>
      </Flyout>
      <Cap side="right" />
    </div>
  );
}
