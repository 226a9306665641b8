import { usePathname, useSearchParams } from "next/navigation";
import { useEffect } from "react";

/** New values for query parameters. Null removes one. */
export type Edits = Record<string, string | readonly string[] | null>;

export interface Address {
  params: URLSearchParams;
  /** This page's address, with some parameters changed and the rest kept. */
  hrefWith: (edits: Edits) => string;
}

export function withEdits(path: string, params: URLSearchParams, edits: Edits): string {
  const next = new URLSearchParams(params);
  for (const [name, values] of Object.entries(edits)) {
    next.delete(name);
    for (const value of [values ?? []].flat()) next.append(name, value);
  }
  const query = next.toString();
  return query === "" ? path : `${path}?${query}`;
}

/** The address of a page, with the given query parameters. */
export function pageHref(path: string, params: Edits): string {
  return withEdits(path, new URLSearchParams(), params);
}

export function useAddress(): Address {
  const path = usePathname();
  const params = useSearchParams();
  return { params, hrefWith: (edits) => withEdits(path, params, edits) };
}

/** Edits the address as it is now, which can be ahead of the one last rendered. */
export function editAddress(edits: Edits, how: "push" | "replace" = "push"): void {
  const href = withEdits(location.pathname, new URLSearchParams(location.search), edits);
  if (how === "push") history.pushState(null, "", href);
  else history.replaceState(null, "", href);
}

/**
 * Keeps Back and Forward within one page from asking the server, since only the query changes.
 *
 * After a reload, the earlier history entries still hold the router state of the old document. Next
 * would fetch the page again for such an entry and then rewrite the address, undoing whatever was
 * clicked in the meantime. So it is given the state of the page that is on screen instead.
 */
export function useSamePageHistory(): void {
  const path = usePathname();
  const params = useSearchParams();
  useEffect(() => {
    const state: unknown = history.state;
    function onPopState(event: PopStateEvent): void {
      if (!event.isTrusted || location.pathname !== path) return;
      event.stopImmediatePropagation();
      dispatchEvent(new PopStateEvent("popstate", { state }));
    }
    addEventListener("popstate", onPopState, { capture: true });
    return () => removeEventListener("popstate", onPopState, { capture: true });
  }, [path, params]);
}

/**
 * A dialog that is closed by replacing its entry leaves two entries with one address in the history.
 * Back and Forward would seem to do nothing between them, so they go one entry further.
 */
export function useSkipRepeatedEntries(): void {
  useEffect(() => {
    if (!("navigation" in window)) return;
    function onChange({ navigationType, from }: NavigationCurrentEntryChangeEvent): void {
      const to = navigation.currentEntry;
      if (navigationType !== "traverse" || to?.url !== from.url) return;
      // A longer jump is to an entry that was picked from the browser's list, so it ends there.
      const step = to.index - from.index;
      if (Math.abs(step) === 1) history.go(step);
    }
    navigation.addEventListener("currententrychange", onChange);
    return () => navigation.removeEventListener("currententrychange", onChange);
  }, []);
}
