import { useLayoutEffect, useRef } from "react";
import { useAddress } from "@/components/ui/address";
import { useWindowEvent } from "@/components/ui/use-window-event";

const USER_INPUTS = ["wheel", "pointerdown", "keydown"];

/**
 * Makes Back and Forward return to where a page was scrolled to. Browsers do this only for the
 * window, and here the `main` element scrolls.
 */
export function useScrollRestoration(): void {
  const positions = useRef(new Map<string, number>());
  const returnedTo = useRef<string | null>(null);
  useWindowEvent("popstate", () => {
    returnedTo.current = location.href;
  });

  const address = useAddress().hrefWith({});
  useLayoutEffect(() => {
    const main = document.querySelector("main");
    if (!main) return;
    const { href } = location;
    const top = returnedTo.current === href ? positions.current.get(href) : undefined;
    returnedTo.current = null;
    const listeners = new AbortController();
    const { signal } = listeners;
    const remember = (): void => void positions.current.set(href, main.scrollTop);
    // A page grows as its data arrives, so the position is set again until the user takes over.
    const restore = (): void => main.scrollTo({ top });
    const growth = new MutationObserver(restore);
    function follow(): void {
      growth.disconnect();
      remember();
      main?.addEventListener("scroll", remember, { signal });
    }

    if (top === undefined) follow();
    else {
      restore();
      growth.observe(main, { childList: true, subtree: true, attributeFilter: ["style"] });
      for (const input of USER_INPUTS) addEventListener(input, follow, { signal, passive: true });
    }
    return () => {
      growth.disconnect();
      listeners.abort();
    };
  }, [address]);
}
