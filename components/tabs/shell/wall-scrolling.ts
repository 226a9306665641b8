import { useEffect } from "react";

const STEP_MS = 12_000;
/** Each step keeps a little of the last screenful in sight. */
const STEP_SHARE = 0.85;

function scrollOn(area: Element): void {
  const { scrollTop, clientHeight, scrollHeight } = area;
  const isAtEnd = scrollTop + clientHeight >= scrollHeight - 1;
  area.scrollTo({
    top: isAtEnd ? 0 : scrollTop + STEP_SHARE * clientHeight,
    behavior: matchMedia("(prefers-reduced-motion)").matches ? "instant" : "smooth",
  });
}

/**
 * Nobody scrolls a wall display, so whatever overflows moves on by itself, and returns to its top.
 * Lists of records stay on their newest rows, since they have no useful end.
 */
export function useWallScrolling(): void {
  useEffect(() => {
    const timer = setInterval(() => {
      const areas = [...document.querySelectorAll("main, main :not([data-newest-first])")].filter(
        (area) =>
          area.scrollHeight > area.clientHeight + 1 && getComputedStyle(area).overflowY === "auto",
      );
      areas.forEach(scrollOn);
    }, STEP_MS);
    return () => clearInterval(timer);
  }, []);
}
