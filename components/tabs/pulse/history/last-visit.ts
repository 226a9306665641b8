import { useEffect } from "react";
import { readStored, store, useStored } from "@/components/ui/storage";
import { recordVisit, type Visits, visitsIn } from "@/lib/history/visits";

const KEY = "compositor.visits";
const RECORD_MS = 30_000;

function save(visits: Visits): void {
  store(KEY, JSON.stringify(visits));
}

export function markSeen(): void {
  save({ seenAt: Date.now(), leftAt: Date.now() });
}

/** When the previous visit ended. Null on a first visit, and undefined before storage is read. */
export function useLastVisit(): number | null | undefined {
  const stored = useStored(KEY);
  return stored === undefined ? undefined : (visitsIn(stored)?.leftAt ?? null);
}

/** Records in the browser's storage when the console was last visible. */
export function useVisitRecorder(): void {
  useEffect(() => {
    const record = (): void => save(recordVisit(visitsIn(readStored(KEY)), Date.now()));
    const recordIfShown = (): void => (document.hidden ? undefined : record());
    recordIfShown();
    const timer = setInterval(recordIfShown, RECORD_MS);
    document.addEventListener("visibilitychange", record);
    return () => {
      clearInterval(timer);
      document.removeEventListener("visibilitychange", record);
    };
  }, []);
}
