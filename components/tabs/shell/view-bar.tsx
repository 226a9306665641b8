import clsx from "clsx";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { TimeRangeMenu } from "@/components/records/controls/time-range-menu";
import { useHasTimeRange } from "@/components/records/format/time-range";
import { useSummary } from "@/components/records/live/provider";
import { Flyout, FlyoutClose } from "@/components/ui/flyout";
import { PillLink } from "@/components/ui/pill";
import { Cap, SegmentButton, SegmentLink } from "@/components/ui/segment";
import { homeOf, listedParts, type Place, SETTINGS, type TabView } from "./tabs";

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

/** A tab's views, as segments of the lower bar and as a menu. Those with no records are left out. */
export function ViewBar({ place: { tab, view: current, part } }: { place: Place }): ReactNode {
  const counts = useSummary("counts");
  const path = usePathname();
  const listed = listedParts(tab, counts, part);
  const views = [
    ...new Set([
      ...tab.views.filter(({ parts }) => parts.some((each) => listed.includes(each))),
      current,
    ]),
  ];
  const place = views.indexOf(current);
  const settings = homeOf(SETTINGS, counts);
  // A drag across a chart can set a range on other pages too, such as an agent's.
  const hasRange = useHasTimeRange();
  const offersRange = part.timed ? path === part.href : hasRange;

  function segmentOf(view: TabView): ReactNode {
    return (
      <SegmentLink
        key={view.label}
        href={(view.parts.find((each) => listed.includes(each)) ?? part).href}
        current={view === current}
        tone={tab.tone}
        className="h-(--bar) justify-end border-r-(length:--spacing) border-black xl:min-w-28"
      >
        {view.label}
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
      {offersRange ? <TimeRangeMenu /> : null}
      <SegmentLink tone="lilac" href={settings} className="w-24 justify-end max-lg:hidden">
        Settings
      </SegmentLink>
      <Flyout
        label={`All views of ${tab.label}`}
        trigger={
          <SegmentButton tone="sand" aria-label="All views" className="justify-end lg:w-24">
            Views
          </SegmentButton>
        }
      >
        <div className="flex flex-col gap-1">
          {listed.map((each) => (
            <FlyoutClose key={each.href} asChild>
              <PillLink href={each.href} tone={each === part ? "ink" : tab.tone} className="w-44">
                {each.label}
              </PillLink>
            </FlyoutClose>
          ))}
          {tab === SETTINGS ? null : (
            <FlyoutClose asChild>
              <PillLink href={settings} tone="slate" className="w-44">
                Settings
              </PillLink>
            </FlyoutClose>
          )}
        </div>
      </Flyout>
      <Cap side="right" />
    </div>
  );
}
