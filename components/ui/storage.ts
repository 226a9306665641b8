import { useSyncExternalStore } from "react";

/** A browser can forbid storage, and this then returns null. */
export function readStored(key: string): string | null {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

export function store(key: string, text: string | null): void {
  try {
    if (text === null) localStorage.removeItem(key);
    else localStorage.setItem(key, text);
  } catch {
    return;
  }
  // The browser sends storage events only to other tabs, so send one to this tab.
  dispatchEvent(new StorageEvent("storage", { key }));
}

export function onStorageChange(onChange: () => void): () => void {
  addEventListener("storage", onChange);
  return () => removeEventListener("storage", onChange);
}

/** A stored value. It is undefined on the server and during hydration. */
export function useStored(key: string): string | null | undefined {
  return useSyncExternalStore(
    onStorageChange,
    () => readStored(key),
    () => undefined,
  );
}
