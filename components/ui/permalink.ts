import { useEffect } from "react";
import { type Edits, withEdits } from "./address";

/** The parameters that the mounted views want in a copied link. */
const extraParams = new Set<Edits>();

/** Adds parameters to the copied link, for state that the view shows but the address lacks. */
export function usePermalinkParams(edits: Edits): void {
  useEffect(() => {
    extraParams.add(edits);
    return () => void extraParams.delete(edits);
  }, [edits]);
}

/** A link that shows someone else what this page shows now. */
export function permalink(): string {
  const edits = Object.fromEntries([...extraParams].flatMap((each) => Object.entries(each)));
  return (
    location.origin + withEdits(location.pathname, new URLSearchParams(location.search), edits)
  );
}
