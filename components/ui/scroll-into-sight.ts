/** A `ref` that scrolls its element into sight, as little as it can, when the element appears. */
export function scrollIntoSight(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}
