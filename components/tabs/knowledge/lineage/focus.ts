import { editAddress, useAddress } from "@/components/ui/address";
import type { Change } from "@/lib/live/events";
import type { Decision } from "@/lib/model/kinds/decisions";

export function useFocusHref(): (decision: Decision) => string {
  const { hrefWith } = useAddress();
  return ({ key, agent }) => hrefWith({ decision: key, agent });
}

export function focusOn({ key, agent }: Decision): void {
  editAddress({ decision: key, agent });
}

/**
 * Whether a change can affect the lineage. Reviews of links arrive as audit entries, and a message
 * matters only when it is new.
 */
export function touchesLineage({ before, after }: Change): boolean {
  const kind = (after ?? before)?.kind ?? "";
  return (
    ["decisions", "audit", "claims", "flags"].includes(kind) || (kind === "messages" && !before)
  );
}
