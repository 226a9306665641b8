import { useEffect, useRef, useSyncExternalStore } from "react";
import { useSummary } from "@/components/records/live/provider";
import { onStorageChange, readStored, store } from "@/components/ui/storage";
import { revealInvisible } from "@/lib/text/invisible";

const WANTED = "compositor.notifications";

export type NotificationState = "on" | "off" | "blocked" | "unavailable";

function currentState(): NotificationState {
  if (!("Notification" in window) || !isSecureContext) return "unavailable";
  if (Notification.permission === "denied") return "blocked";
  return Notification.permission === "granted" && readStored(WANTED) ? "on" : "off";
}

export function useNotificationState(): NotificationState {
  return useSyncExternalStore(onStorageChange, currentState, () => "off");
}

export async function wantNotifications(wanted: boolean): Promise<void> {
  const isOn = wanted && (await Notification.requestPermission()) === "granted";
  store(WANTED, isOn ? "yes" : null);
}

/**
 * Shows a notification for each critical item that arises while the page is open. The item's id is
 * the notification's tag, so several tabs show it only once.
 */
export function useAlertNotifications(): void {
  const attention = useSummary("attention");
  const { ready } = useSummary("mesh");
  const known = useRef<Set<string>>(null);

  useEffect(() => {
    if (!ready) return;
    const critical = attention.filter(({ severity }) => severity === "critical");
    const earlier = known.current;
    known.current = new Set(critical.map(({ id }) => id));
    if (!earlier || currentState() !== "on") return;
    for (const { id, title, detail } of critical.filter((item) => !earlier.has(item.id))) {
      try {
        const options = { body: revealInvisible(detail), tag: id };
        new Notification(revealInvisible(title), options).onclick = (): void => focus();
      } catch {
        // Phones allow notifications only from a service worker. The red alert still shows.
      }
    }
  }, [attention, ready]);
}
