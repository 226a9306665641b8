import { measureElement, useVirtualizer } from "@tanstack/react-virtual";
import clsx from "clsx";
import { type ReactNode, type RefObject, useEffect } from "react";
import type { ListRow } from "./rows";

const LOAD_AHEAD = 10;
const USUAL_ROW_HEIGHT = 64;

interface ScrollerProps {
  ref: RefObject<HTMLDivElement | null>;
  label: string;
  rows: ListRow[];
  total: number;
  onScrolled: (scrolled: boolean) => void;
  onNearEnd: () => void;
  children: (row: ListRow) => ReactNode;
}

/** Renders only the rows in sight. */
export function Scroller(props: ScrollerProps): ReactNode {
  const { ref, rows, onNearEnd } = props;
  // eslint-disable-next-line react-hooks/incompatible-library -- nothing from it is memoised
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => ref.current,
    getItemKey: (index) => rows[index]?.key ?? index,
    estimateSize: () => USUAL_ROW_HEIGHT,
    // The rows of a hidden list measure 0, and a list of no height would never show a row again.
    // So they keep their last height, which the library gives when it has no entry to read.
    measureElement: (row, entry, list) =>
      measureElement(row, entry, list) || measureElement(row, undefined, list) || USUAL_ROW_HEIGHT,
    overscan: 6,
    useFlushSync: false,
  });
  const items = virtualizer.getVirtualItems();
  const nearEnd = (items.at(-1)?.index ?? 0) >= rows.length - LOAD_AHEAD;
  useEffect(() => {
    if (nearEnd) onNearEnd();
  }, [nearEnd, onNearEnd]);

  return (
    <div
      ref={ref}
      data-newest-first
      onScroll={({ currentTarget }) => props.onScrolled(currentTarget.scrollTop > 0)}
      className="max-h-[var(--list-height,60dvh)] overflow-y-auto [overflow-anchor:none] min-h-0 lg:max-h-dvh"
    >
      <ul
        data-rows
        aria-label={props.label}
        className="relative"
        style={{ height: virtualizer.getTotalSize() }}
      >
        {items.map(({ index, key, start }) => {
          const row = rows[index];
          return row ? (
            <li
              key={key}
              ref={virtualizer.measureElement}
              data-index={index}
              aria-posinset={index + 1}
              aria-setsize={props.total}
              className={clsx(
                "absolute inset-x-0 pb-1",
                row.state === "arrived" && "motion-safe:*:animate-arrive",
                row.state === "gone" && "line-through",
              )}
              style={{ top: start }}
            >
              {props.children(row)}
            </li>
          ) : null;
        })}
      </ul>
    </div>
  );
}
