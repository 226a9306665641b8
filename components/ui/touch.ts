/** A phone or a tablet. The `touch` variant in `display.css` has the same condition. */
export function isTouchScreen(): boolean {
  return matchMedia("(pointer: coarse), (width < 48rem)").matches;
}
