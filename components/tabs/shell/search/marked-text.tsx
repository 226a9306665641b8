import type { ReactNode } from "react";
import type { Marked } from "@/lib/search/model";

export function MarkedText({ text, marks }: Marked): ReactNode {
  return (
    <>
      {marks.map(([start, end], place) => (
        <span key={start}>
          {text.slice(marks[place - 1]?.[1] ?? 0, start)}
          <mark className="bg-transparent font-semibold text-orange underline underline-offset-2">
            {text.slice(start, end)}
          </mark>
        </span>
      ))}
      {text.slice(marks.at(-1)?.[1] ?? 0)}
    </>
  );
}
