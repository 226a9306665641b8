import type { ReactNode } from "react";
import { Segment } from "@/components/ui/segment";
import type { HistoryPart } from "@/lib/history/model";

export const BASIS_TONES = { observed: "good", reconstructed: "blue", none: "slate" } as const;

/** Says whether a part of the mesh's past was observed, is reconstructed, or is not known. */
export function BasisTag({ basis }: Pick<HistoryPart<unknown>, "basis">): ReactNode {
  return <Segment tone={BASIS_TONES[basis]}>{basis === "none" ? "No data" : basis}</Segment>;
}
