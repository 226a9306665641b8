import { useEffect, useEffectEvent } from "react";
import { readStored } from "./storage";

/** Stored by those who turn single keys off, as speech input can set them off by accident. */
export const NO_SINGLE_KEYS = "compositor.no-single-keys";

/** Whether a key press is plain, not meant for a field, and allowed to do something. */
export function isBareKey({ target, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  const typing =
    target instanceof Element && target.closest("input, textarea, select, [contenteditable]");
  return !(typing || ctrlKey || metaKey || altKey || readStored(NO_SINGLE_KEYS));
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
