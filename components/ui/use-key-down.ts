import { useEffect, useEffectEvent } from "react";
import { readStored } from "./storage";

/**
 * The storage key that turns single-key shortcuts off. Speech input can trigger them by accident.
 */
export const NO_SINGLE_KEYS = "compositor.no-single-keys";

/** The form field that has the focus, or that had it when its form was removed. */
let unfinishedField: Element | null = null;

/**
 * A form can vanish in the middle of a sentence, as when a colleague decides the request. The rest
 * of that sentence must not run as shortcuts, so they stay off until Enter, Escape, Tab or a click.
 */
export function useTypingGuard(): void {
  useEffect(() => {
    const controller = new AbortController();
    const options = { signal: controller.signal, capture: true };
    function remember({ target }: Event): void {
      if (target instanceof Element && target.matches("form :is(input, textarea)"))
        unfinishedField = target;
    }
    function forget(): void {
      unfinishedField = null;
    }
    function onKeyDown(event: KeyboardEvent): void {
      if (["Enter", "Escape", "Tab"].includes(event.key)) forget();
      else remember(event);
    }
    addEventListener("focusin", remember, options);
    addEventListener("keydown", onKeyDown, options);
    addEventListener("pointerdown", forget, options);
    addEventListener("popstate", forget, options);
    return () => controller.abort();
  }, []);
}

/** Whether a key press may act as a shortcut. One with a modifier, or meant for a field, may not. */
export function isBareKey({ target, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  const typing =
    target instanceof Element && target.closest("input, textarea, select, [contenteditable]");
  const interrupted = unfinishedField?.isConnected === false;
  return !(typing || interrupted || ctrlKey || metaKey || altKey || readStored(NO_SINGLE_KEYS));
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
    const controller = new AbortController();
    addEventListener("keydown", (event) => onKeyDown(event), { signal: controller.signal });
    return () => controller.abort();
  }, []);
}
