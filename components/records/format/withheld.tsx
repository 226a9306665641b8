import type { ReactNode } from "react";
import { useCaller } from "@/components/records/live/provider";

/** Beside an empty panel: for some readers it may only look empty. */
export function Withheld(): ReactNode {
  if (useCaller().audience === "full") return null;
  return (
    <p className="text-muted">You see only the public and shared tiers, so there may be more.</p>
  );
}
