import { useEffect, useEffectEvent } from "react";

/** Whether a key press is plain, and not meant for a field. */
export function isBareKey({ target, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  const typing =
    target instanceof Element && target.closest("input, textarea, select, [contenteditable]");
  return !(typing || ctrlKey || metaKey || altKey);
}

/** Listens to the whole page. A key that has an action loses its usual effect. */
export function useKeyDown(
  actionOf: (event: KeyboardEvent) => (() => void) | null | undefined,
): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const action = actionOf(event);
    if (!action) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    const life = new AbortController();
    addEventListener("keydown", (event) => onKeyDown(event), { signal: life.signal });
    return () => life.abort();
  }, []);
}
