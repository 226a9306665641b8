import { Children, type ReactNode, useEffect, useRef, useState } from "react";
import { Pill } from "./pill";

const STEP = 100;

/** The first rows, and a pill that shows more. */
export function ShowMoreList({ most, children }: { most: number; children: ReactNode }): ReactNode {
  const [shown, setShown] = useState(most);
  const list = useRef<HTMLDivElement>(null);
  // The pill may disappear when pressed, so the focus moves to the first of the new rows.
  useEffect(() => {
    if (shown > most)
      list.current?.querySelectorAll<HTMLElement>("[data-row]")[shown - STEP]?.focus();
  }, [shown, most]);

  const rows = Children.toArray(children);
  if (rows.length === 0) return null;
  return (
    <div ref={list} data-rows className="flex flex-col gap-1">
      {rows.slice(0, shown)}
      {rows.length > shown ? (
        <Pill data-row tone="slate" className="self-end" onClick={() => setShown(shown + STEP)}>
          {(rows.length - shown).toLocaleString("en")} more
        </Pill>
      ) : null}
    </div>
  );
}
