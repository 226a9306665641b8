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
  const next =
    index < 0 ? rows.find((row) => row.getBoundingClientRect().top >= top - 1) : rows[index + by];
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
}

export function focusSearch(): void {
  const selector = "input[type=search]";
  const own = currentList()?.closest("section")?.querySelector<HTMLElement>(selector);
  (own ?? document.querySelector<HTMLElement>(selector))?.focus();
}
