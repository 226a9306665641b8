import type { ReactNode } from "react";
import { REVEALED, revealInvisible } from "@/lib/text/invisible";

/** An agent's text, with each invisible character written out and marked. */
export function Text({ text }: { text: string }): ReactNode {
  // Splitting by a pattern with one group puts its matches at the odd indexes.
  return revealInvisible(text)
    .split(REVEALED)
    .map((part, place) =>
      place % 2 === 0 ? (
        part
      ) : (
        <mark key={place} className="bg-well font-mono font-normal text-warn normal-case">
          {part}
        </mark>
      ),
    );
}
