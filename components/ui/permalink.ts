import { useEffect } from "react";
import { type Edits, withEdits } from "./address";

const pins = new Set<Edits>();

/** Declares what a view shows that its address does not say, and another browser would not guess. */
export function usePinned(edits: Edits): void {
  useEffect(() => {
    pins.add(edits);
    return () => void pins.delete(edits);
  }, [edits]);
}

/** A link that shows someone else what this page shows now. */
export function permalink(): string {
  const edits = Object.fromEntries([...pins].flatMap((pin) => Object.entries(pin)));
  return (
    location.origin + withEdits(location.pathname, new URLSearchParams(location.search), edits)
  );
}
