import { BREAKER } from "@/components/control/breaker";
import { editAddress } from "@/components/lcars/address";
import { useGo } from "@/components/lcars/anchor";
import { isBareKey, useKeyDown } from "@/components/lcars/use-key-down";
import { listHref, OPEN } from "@/components/record/hrefs";
import { TABS } from "./tabs";

export type Dialog = "palette" | "keys";

export const KEYS: [keys: string, does: string][] = [
  ["1 to 5", "Change tab"],
  ["Ctrl K", "Search, or go to a view"],
  ["/", "Search the list"],
  ["J", "Next row"],
  ["K", "Previous row"],
  ["Enter", "Open the row"],
  ["I", "Go to the inbox"],
  ["A, D", "Approve or deny a request"],
  ["F, R", "Defer it, or reply"],
  ["N", "Next request"],
  ["P", "Pause or resume"],
  ["Esc", "Close what is open"],
  ["?", "Show these keys"],
];

/** The list that has the focus, or else the main one of what is on top. */
function currentList(): Element | null {
  const top = document.querySelector("[role=dialog]") ?? document;
  return (
    document.activeElement?.closest("[data-rows]") ??
    top.querySelector("[data-primary] [data-rows]") ??
    top.querySelector("[data-rows]")
  );
}

function moveRow(by: 1 | -1): void {
  const list = currentList();
  const rows = [...(list?.querySelectorAll<HTMLElement>("[data-row]") ?? [])];
  const index = rows.findIndex((row) => row === document.activeElement);
  const top = list?.parentElement?.getBoundingClientRect().top ?? 0;
  const next =
    index < 0 ? rows.find((row) => row.getBoundingClientRect().top >= top - 1) : rows[index + by];
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
}

function focusSearch(): void {
  const selector = "input[type=search]";
  const own = currentList()?.closest("section")?.querySelector<HTMLElement>(selector);
  (own ?? document.querySelector<HTMLElement>(selector))?.focus();
}

export function useKeys(open: (dialog: Dialog) => void): void {
  const go = useGo();

  function actionOf(event: KeyboardEvent): (() => void) | null {
    const { key, ctrlKey, metaKey } = event;
    if ((ctrlKey || metaKey) && key.toLowerCase() === "k") return () => open("palette");
    if (!isBareKey(event)) return null;
    if (key === "j" || key === "k") return () => moveRow(key === "j" ? 1 : -1);
    if (key === "?") return () => open("keys");
    if (key === "i") return () => go(listHref("approvals"));
    if (key === "p") return () => editAddress({ [BREAKER]: "mesh", [OPEN]: null });
    if (key === "/") return focusSearch;
    const tab = /^\d$/.test(key) ? TABS[Number(key) - 1] : undefined;
    return tab ? () => go(tab.views[0].href) : null;
  }

  useKeyDown(actionOf);
}
