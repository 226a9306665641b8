import { type ReactNode, useEffect } from "react";
import { clockTime } from "@/components/records/format/time-words";
import { useLive } from "@/components/records/live/provider";
import { isoTime } from "@/lib/time/moment";
import { useWallScrolling } from "./wall-scrolling";

/**
 * Keeps the screen awake. Browsers allow a wake lock only over HTTPS or on localhost, and release
 * it when the tab is hidden.
 */
function useAwakeScreen(): void {
  useEffect(() => {
    if (!("wakeLock" in navigator)) return;
    const request = (): Promise<WakeLockSentinel | null> =>
      navigator.wakeLock.request().catch(() => null);
    let lock = request();
    function renew(): void {
      if (!document.hidden) lock = request();
    }
    document.addEventListener("visibilitychange", renew);
    return () => {
      document.removeEventListener("visibilitychange", renew);
      void lock.then((held) => held?.release());
    };
  }, []);
}

/**
 * The wall display's clock, which shows that the page has not frozen. While it is mounted, the
 * screen stays awake and overflowing panels scroll by themselves.
 */
export function WallClock(): ReactNode {
  const time = useLive(({ now, zone }) => clockTime(isoTime(now), zone));
  useAwakeScreen();
  useWallScrolling();
  return (
    <time className="caps flex-none text-figure text-sand tabular-nums md:text-display">
      {time}
    </time>
  );
}
