import { type RefObject, useEffect, useEffectEvent } from "react";

/** Single keys for an element, which work unless someone is typing or a sheet lies over it. */
export function useShortcuts(
  owner: RefObject<Element | null>,
  actions: Record<string, (() => void) | undefined>,
): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const { key, target, ctrlKey, metaKey, altKey } = event;
    const typing =
      target instanceof Element && target.closest("input, textarea, select, [contenteditable]");
    const top = [...document.querySelectorAll("[role=dialog]")].at(-1) ?? document;
    const action = Object.hasOwn(actions, key) ? actions[key] : undefined;
    const inSight = owner.current?.checkVisibility() && top.contains(owner.current);
    if (!action || typing || ctrlKey || metaKey || altKey || !inSight) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    const life = new AbortController();
    addEventListener("keydown", (event) => onKeyDown(event), { signal: life.signal });
    return () => life.abort();
  }, []);
}
