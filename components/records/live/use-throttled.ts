import { useEffect, useRef, useState } from "react";
import { useAddress } from "@/components/ui/address";
import { batched } from "./batch";

const REST = { leastMs: 16, mostMs: 2500 };

/** Returns rests that double, and that start again from the shortest after a long quiet. */
export function doublingRests(): () => number {
  let [restMs, restedAt] = [0, -Infinity];
  return () => {
    const wasQuiet = performance.now() - restedAt > REST.mostMs;
    restMs = wasQuiet ? REST.leastMs : Math.min(2 * restMs, REST.mostMs);
    restedAt = performance.now() + restMs;
    return restMs;
  };
}

/**
 * Follows a value that is costly to draw. While it keeps changing, it is followed less and less
 * often. A change of address is the reader's own doing, so it is followed at once again. While
 * `isWanted` is false, it is not followed at all.
 */
export function useThrottled<T>(value: T, isWanted: boolean): T {
  const address = useAddress().params.toString();
  const [shown, setShown] = useState(value);
  const offer = useRef<(value: T) => void>(null);
  useEffect(() => {
    const life = new AbortController();
    const showLast = (values: T[]): void => setShown((last) => values.at(-1) ?? last);
    offer.current = batched(showLast, life.signal, doublingRests());
    return () => life.abort();
  }, [address]);
  useEffect(() => {
    if (isWanted) offer.current?.(value);
  }, [value, address, isWanted]);
  return shown;
}
