import { useEffect } from "react";

/** The parts of the page that this covers. `Sheet` looks after its own focus. */
const AREAS = "main, [data-flyout]";

/**
 * Controls; `details`, whose summary Tab would skip once it has a tabindex of -1; and the rows of a
 * virtual list, which come and go as it scrolls.
 */
const NEVER_CHOSEN = "a, button, input, select, textarea, summary, details, [aria-posinset]";

/** An element, and the index of the child that held the focus. */
type Ancestor = [element: HTMLElement, index: number];

function ancestorsOf(element: Element): Ancestor[] {
  const parent = element.parentElement;
  if (!parent || element.matches(AREAS)) return [];
  return [[parent, [...parent.children].indexOf(element)], ...ancestorsOf(parent)];
}

/** Focuses an element that is no control, and says whether it could. A hidden one cannot. */
function focusBox(box: Element | null): boolean {
  if (!(box instanceof HTMLElement) || box.matches(NEVER_CHOSEN)) return false;
  // The attribute stays, so that a sheet that is opened from here can give the focus back.
  if (!box.hasAttribute("tabindex")) box.tabIndex = -1;
  box.focus({ preventScroll: true });
  return document.activeElement === box;
}

/**
 * A browser drops the focus when the focused element is removed, as a button often is by its own
 * command. This moves the focus to what took that element's place, so that Tab and a screen
 * reader go on from there. It never chooses a control, since a second Enter, or the rest of a
 * sentence that was being typed, would act on it.
 */
export function useFocusRecovery(): void {
  useEffect(() => {
    let focused: Element | null = null;
    let ancestors: Ancestor[] = [];

    // The focus in a sheet is ignored, so its opener is still remembered when it closes.
    function remember({ target }: Event): void {
      if (!(target instanceof Element) || !target.closest(AREAS)) return;
      focused = target;
      ancestors = ancestorsOf(target);
    }

    const observer = new MutationObserver(() => {
      if (focused?.isConnected !== false || document.activeElement !== document.body) return;
      // Nothing behind an open dialog may take the focus.
      const top = [...document.querySelectorAll("[role=dialog]")].at(-1) ?? document;
      for (const [element, index] of ancestors) {
        if (!top.contains(element)) continue;
        if (focusBox(element.children[index] ?? element.lastElementChild) || focusBox(element))
          return;
      }
    });
    observer.observe(document.body, { childList: true, subtree: true });
    addEventListener("focusin", remember);
    return () => {
      observer.disconnect();
      removeEventListener("focusin", remember);
    };
  }, []);
}
