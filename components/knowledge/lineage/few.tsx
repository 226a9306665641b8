import { Children, type ReactNode, useState } from "react";
import { Pill } from "@/components/lcars/pill";

/** The first rows, and a pill that shows more. */
export function Few({ most, children }: { most: number; children: ReactNode }): ReactNode {
  const [shown, setShown] = useState(most);
  const rows = Children.toArray(children);
  if (rows.length === 0) return null;
  return (
    <div data-rows className="flex flex-col gap-1">
      {rows.slice(0, shown)}
      {rows.length > shown ? (
        <Pill tone="slate" className="self-end" onClick={() => setShown(shown + 100)}>
          {rows.length - shown} more
        </Pill>
      ) : null}
    </div>
  );
}
