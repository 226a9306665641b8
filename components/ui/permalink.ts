import { useEffect } from "react";
import { type Edits, withEdits } from "./address";

const pins = new Set<Edits>();

/** Adds parameters to the copied link, for state that the view shows but the address lacks. */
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
