import type { RefObject } from "react";
import { isBareKey, useKeyDown } from "./use-key-down";

/** Ends the wait of `hide-below-loading`, since a field in a hidden panel cannot take the focus. */
function showPanelsBelowLoading(): void {
  for (const animation of document.getAnimations()) {
    if (animation instanceof CSSAnimation && animation.animationName === "unseen")
      animation.finish();
  }
}

/**
 * Single-key shortcuts that belong to the element `owner`. They are off while someone types, and
 * while that element is hidden or behind a dialog.
 */
export function useShortcuts(
  owner: RefObject<HTMLElement | null>,
  actions: Record<string, (() => void) | undefined>,
): void {
  useKeyDown((event) => {
    const top = [...document.querySelectorAll("[role=dialog]")].at(-1) ?? document;
    const inSight = owner.current?.offsetParent && top.contains(owner.current);
    const applies = inSight && isBareKey(event) && Object.hasOwn(actions, event.key);
    const action = applies ? actions[event.key] : null;
    if (action) showPanelsBelowLoading();
    return action;
  });
}
