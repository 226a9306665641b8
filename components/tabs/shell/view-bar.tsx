import clsx from "clsx";
import type { ReactNode } from "react";
import { useSummary } from "@/components/records/live/provider";
import { Flyout, FlyoutClose } from "@/components/ui/flyout";
import { PillLink } from "@/components/ui/pill";
import { Cap, SegmentButton, SegmentLink } from "@/components/ui/segment";
import { formatNumber } from "@/lib/text/words";
import type { Tab, TabView } from "./tabs";

/** Up to this many views fit a desktop with their counts. */
const MOST_WITH_COUNTS = 9;

/**
 * A row of segments that hides those that do not fit. Focusing a hidden one scrolls it into view.
 */
function SegmentRow({
  className,
  children,
}: {
  className: string;
  children: ReactNode;
}): ReactNode {
  return (
    <div
      onBlur={({ currentTarget }) => currentTarget.scrollTo({ top: 0 })}
      className={clsx("flex min-w-0 flex-wrap overflow-hidden before:h-(--bar)", className)}
    >
      {children}
    </div>
  );
}

/** A tab's views, as segments of the lower bar and as a menu. A view with no records is grey. */
export function ViewBar({ tab, current }: { tab: Tab; current: TabView }): ReactNode {
  const counts = useSummary("counts");
  const crowded = tab.views.length > MOST_WITH_COUNTS;
  const views = tab.views.filter((view) => !view.tucked || view === current);
  const place = views.indexOf(current);

  function segmentOf(view: TabView): ReactNode {
    const count = view.counts && counts[view.counts];
    return (
      <SegmentLink
        key={view.href}
        href={view.href}
        current={view === current}
        tone={view.counts && !count ? "slate" : tab.tone}
        className={clsx(
          "h-(--bar) justify-end border-r-(length:--spacing) border-black",
          crowded ? "px-1.75!" : "xl:min-w-25",
        )}
      >
        {view.label}
        {count && !crowded ? <span className="font-light">{formatNumber(count)}</span> : null}
      </SegmentLink>
    );
  }

  return (
    <div data-trim data-tone="orange" className="flex h-(--bar) min-w-0 flex-1 gap-1">
      <nav
        aria-label={`${tab.label} views`}
        className="relative isolate -mr-1 flex min-w-0 flex-1 before:absolute before:-z-10 before:right-1 before:left-0 before:h-3 before:bg-tone"
      >
        <SegmentRow className="flex-initial *:grow">
          {views.slice(0, place).map(segmentOf)}
        </SegmentRow>
        {segmentOf(current)}
        <SegmentRow className="flex-1">{views.slice(place + 1).map(segmentOf)}</SegmentRow>
      </nav>
      <Flyout
        label={`All views of ${tab.label}`}
        trigger={
          <SegmentButton tone="sand" aria-label="All views" className="justify-end lg:w-24">
            Views
          </SegmentButton>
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
