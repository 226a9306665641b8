import { changesKind } from "@/components/records/live/use-resource";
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
export function touchesLineage(change: Change): boolean {
  const isNewMessage = change.before === null && change.after?.kind === "messages";
  return isNewMessage || changesKind("decisions", "audit", "claims", "flags")(change);
}
