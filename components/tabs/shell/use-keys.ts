import { usePathname } from "next/navigation";
import { BREAKER, breakerEdits, listHref } from "@/components/records/format/hrefs";
import { focusSearch, moveRow } from "@/components/records/list/row-focus";
import { useSummary } from "@/components/records/live/provider";
import { editAddress, useAddress } from "@/components/ui/address";
import { useNavigate } from "@/components/ui/anchor";
import { useDisplay } from "@/components/ui/display/document";
import { isBareKey, useKeyDown, useTypingGuard } from "@/components/ui/use-key-down";
import { homeOf, listedParts, placeOf, TABS } from "./tabs";

export type Dialog = "palette" | "options" | "link";

export const KEYS: [keys: string, does: string][] = [
  ["1 to 5", "Change tab"],
  ["[ and ]", "Previous or next view"],
  ["Ctrl K", "Search, or go to a view"],
  ["/", "Search the list"],
  ["J, K", "Next row, or previous"],
  ["Enter", "Open the row"],
  ["I", "Go to the inbox"],
  ["A, D", "Approve or deny a request"],
  ["F, R", "Defer it, or reply"],
  ["N", "Next request"],
  ["B", "Decide similar requests together"],
  ["X, A", "In Debt, select a row, or all"],
  ["U", "In Debt, undo"],
  ["P", "Pause or resume"],
  ["C", "Copy a link to this view"],
  ["W", "Wall display"],
  ["H", "High contrast"],
  ["Esc", "Close what is open"],
  ["?", "Show these keys"],
];

export function useKeys(open: (dialog: Dialog) => void): void {
  useTypingGuard();
  const navigate = useNavigate();
  const { params } = useAddress();
  const { toggleWall, toggleContrast } = useDisplay();
  const { tab, part } = placeOf(usePathname());
  const counts = useSummary("counts");

  function moveView(by: 1 | -1): void {
    const parts = listedParts(tab, counts, part);
    const next = parts.at((parts.indexOf(part) + by) % parts.length);
    if (next) navigate(next.href);
  }

  const actions = new Map<string, () => void>([
    ...TABS.map(
      (each, index) => [String(index + 1), () => navigate(homeOf(each, counts))] as const,
    ),
    ["[", () => moveView(-1)],
    ["]", () => moveView(1)],
    ["/", focusSearch],
    ["j", () => moveRow(1)],
    ["k", () => moveRow(-1)],
    ["i", () => navigate(listHref("approvals"))],
    // A second entry in the history would let Back reopen a breaker that was closed.
    ["p", () => editAddress(breakerEdits(null), params.has(BREAKER) ? "replace" : "push")],
    ["c", () => open("link")],
    ["w", toggleWall],
    ["h", toggleContrast],
    ["?", () => open("options")],
  ]);

  useKeyDown((event) => {
    const { key, ctrlKey, metaKey } = event;
    if ((ctrlKey || metaKey) && key.toLowerCase() === "k") return () => open("palette");
    return isBareKey(event) ? actions.get(key) : null;
  });
}
