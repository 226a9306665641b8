import type { ReactNode } from "react";
import { useCaller } from "@/components/records/live/provider";

/** A note for an empty panel, shown to readers from whom some tiers are hidden. */
export function Withheld(): ReactNode {
  if (useCaller().audience === "full") return null;
  return (
    <p className="text-muted">You see only the public and shared tiers, so there may be more.</p>
  );
}
