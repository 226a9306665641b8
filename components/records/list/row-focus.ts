/** The list that has the focus, or else the primary list of the open dialog or the page. */
function currentList(): Element | null {
  const top = document.querySelector("[role=dialog]") ?? document;
  return (
    document.activeElement?.closest("[data-rows]") ??
    top.querySelector("[data-primary] [data-rows]") ??
    top.querySelector("[data-rows]")
  );
}

export function moveRow(by: 1 | -1): void {
  const list = currentList();
  const rows = [...(list?.querySelectorAll<HTMLElement>("[data-row]") ?? [])];
  const index = rows.findIndex((row) => row === document.activeElement);
  const top = list?.parentElement?.getBoundingClientRect().top ?? 0;
  // After a row is removed, the focus is on the item of the list that took its place.
  const start =
    document.activeElement?.closest("li")?.querySelector<HTMLElement>("[data-row]") ??
    rows.find((row) => row.getBoundingClientRect().top >= top - 1);
  const next = index < 0 ? start : rows[index + by];
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
}

export function focusSearch(): void {
  const selector = "input[type=search]";
  const own = currentList()?.closest("section")?.querySelector<HTMLElement>(selector);
  (own ?? document.querySelector<HTMLElement>(selector))?.focus();
}
