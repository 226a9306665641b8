"use client";

import { type ReactNode, useState } from "react";
import { Pill } from "@/components/ui/pill";
import { cutTo } from "@/lib/text/cut";
import { formatNumber } from "@/lib/text/words";

/** A browser takes seconds to lay out megabytes, so this much is drawn at first. */
export const LONGEST_DRAWN = 50_000;

/** Text of any length, unformatted. Each press of its button doubles how much is drawn. */
export function LongText({ text }: { text: string }): ReactNode {
  const [drawn, setDrawn] = useState(LONGEST_DRAWN);
  return (
    <>
      <span className="whitespace-pre-wrap wrap-anywhere">{cutTo(text, drawn)}</span>
      {text.length > drawn ? (
        <span className="mt-2 flex flex-wrap items-center gap-3 font-sans">
          <Pill tone="sand" onClick={() => setDrawn(2 * drawn)}>
            Show more
          </Pill>
          <span className="text-warn">
            {formatNumber(drawn)} of {formatNumber(text.length)} characters are shown.
          </span>
        </span>
      ) : null}
    </>
  );
}
