import { readStored } from "./storage";
import { useWindowEvent } from "./use-window-event";

/**
 * The storage key that turns single-key shortcuts off. Speech input can trigger them by accident.
 */
export const NO_SINGLE_KEYS = "compositor.no-single-keys";

/** The form field that has the focus, or that had it when its form was removed. */
let unfinishedField: Element | null = null;

function rememberField({ target }: Event): void {
  if (target instanceof Element && target.matches("form :is(input, textarea)"))
    unfinishedField = target;
}

function forgetField(): void {
  unfinishedField = null;
}

/**
 * A form can vanish in the middle of a sentence, as when a colleague decides the request. The rest
 * of that sentence must not run as shortcuts, so they stay off until Enter, Escape, Tab or a click.
 */
export function useTypingGuard(): void {
  function onKeyDown(event: KeyboardEvent): void {
    if (["Enter", "Escape", "Tab"].includes(event.key)) forgetField();
    else rememberField(event);
  }
  useWindowEvent("focusin", rememberField, { capture: true });
  useWindowEvent("keydown", onKeyDown, { capture: true });
  useWindowEvent("pointerdown", forgetField, { capture: true });
  useWindowEvent("popstate", forgetField, { capture: true });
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
  useWindowEvent("keydown", (event) => {
    const action = actionOf(event);
    if (!action) return;
    event.preventDefault();
    action();
  });
}
