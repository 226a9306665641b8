import type { RefObject } from "react";
import { isBareKey, useKeyDown } from "./use-key-down";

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
    return inSight && isBareKey(event) && Object.hasOwn(actions, event.key)
      ? actions[event.key]
      : null;
  });
}
