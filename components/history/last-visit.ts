"use client";

import { useEffect, useSyncExternalStore } from "react";
import { afterLooking, type Visits, visitsIn } from "@/lib/history/visits";

const KEY = "compositor.visits";
const LOOK_MS = 30_000;

/** A browser can forbid storage. Then every visit is the first. */
function stored(): string | null {
  try {
    return localStorage.getItem(KEY);
  } catch {
    return null;
  }
}

function store(visits: Visits): void {
  try {
    localStorage.setItem(KEY, JSON.stringify(visits));
  } catch {
    return;
  }
  // The browser tells only the other tabs.
  dispatchEvent(new StorageEvent("storage", { key: KEY }));
}

function subscribe(onChange: () => void): () => void {
  addEventListener("storage", onChange);
  return () => removeEventListener("storage", onChange);
}

export function markSeen(): void {
  store({ seenAt: Date.now(), leftAt: Date.now() });
}

/** When the visit before this one ended. Null on a first visit, and undefined until that is known. */
export function useLastVisit(): number | null | undefined {
  return useSyncExternalStore(
    subscribe,
    () => visitsIn(stored())?.leftAt ?? null,
    () => undefined,
  );
}

/** Keeps note of when any view was last in sight. */
export function VisitKeeper(): null {
  useEffect(() => {
    const look = (): void => store(afterLooking(visitsIn(stored()), Date.now()));
    const lookIfShown = (): void => (document.hidden ? undefined : look());
    lookIfShown();
    const timer = setInterval(lookIfShown, LOOK_MS);
    document.addEventListener("visibilitychange", look);
    return () => {
      clearInterval(timer);
      document.removeEventListener("visibilitychange", look);
    };
  }, []);
  return null;
}
