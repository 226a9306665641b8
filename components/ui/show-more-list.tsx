import { Children, type MouseEvent, type ReactNode, useState } from "react";
import { flushSync } from "react-dom";
import { Pill } from "./pill";

const LEAST_STEP = 100;

/** The first items of a list, and a pill that shows more. The pill is null once all are shown. */
export function useShowMore<T>(items: T[], most: number): [shown: T[], pill: ReactNode] {
  const [count, setCount] = useState(most);

  // The pill may disappear when pressed, so the focus moves to the row that takes its place or,
  // if no row can take the focus, to the box around them.
  function showMore({ currentTarget: pill }: MouseEvent<HTMLElement>): void {
    const list = pill.closest("[data-rows]");
    const rows = (): HTMLElement[] => [
      ...(list?.querySelectorAll<HTMLElement>("[data-row]") ?? []),
    ];
    const place = rows().indexOf(pill);
    const box = pill.parentElement?.closest<HTMLElement>("[tabindex]");
    flushSync(() => setCount(count + Math.max(most, LEAST_STEP)));
    (rows()[place] ?? box)?.focus();
  }

  return [
    items.slice(0, count),
    items.length > count ? (
      <Pill data-row tone="slate" className="self-end" onClick={showMore}>
        {(items.length - count).toLocaleString("en")} more
      </Pill>
    ) : null,
  ];
}

/** The first rows, and a pill that shows more. */
export function ShowMoreList({ most, children }: { most: number; children: ReactNode }): ReactNode {
  const [rows, more] = useShowMore(Children.toArray(children), most);
  if (rows.length === 0) return null;
  return (
    <div data-rows className="flex flex-col gap-1">
      {rows}
      {more}
    </div>
  );
}
