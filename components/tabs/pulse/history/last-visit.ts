"use client";

import { useEffect } from "react";
import { readStored, store, useStored } from "@/components/ui/storage";
import { recordVisit, type Visits, visitsIn } from "@/lib/history/visits";

const KEY = "compositor.visits";
const LOOK_MS = 30_000;

function keep(visits: Visits): void {
  store(KEY, JSON.stringify(visits));
}

export function markSeen(): void {
  keep({ seenAt: Date.now(), leftAt: Date.now() });
}

/** When the previous visit ended. Null on a first visit, and undefined before storage is read. */
export function useLastVisit(): number | null | undefined {
  const stored = useStored(KEY);
  return stored === undefined ? undefined : (visitsIn(stored)?.leftAt ?? null);
}

/** Records in the browser's storage when the console was last visible. */
export function VisitRecorder(): null {
  useEffect(() => {
    const look = (): void => keep(recordVisit(visitsIn(readStored(KEY)), Date.now()));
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
