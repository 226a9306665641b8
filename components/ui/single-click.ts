import type { MouseEvent } from "react";

/**
 * A click handler that ignores the second half of a double click. The first half may have put
 * another button under the pointer, such as Undo.
 */
export function singleClick(action: () => unknown): (event: MouseEvent) => void {
  return ({ detail }) => {
    if (detail <= 1) void action();
  };
}
