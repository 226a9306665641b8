import { useEffect, useRef, useState } from "react";
import { useAddress } from "@/components/ui/address";
import { batched } from "./batch";

const REST = { leastMs: 16, mostMs: 2500 };

/** Returns a function that gives each delay. Delays double, and start afresh after a long quiet. */
export function doublingRests(): () => number {
  let restMs = 0;
  let restedAt = -Infinity;
  return () => {
    const wasQuiet = performance.now() - restedAt > REST.mostMs;
    restMs = wasQuiet ? REST.leastMs : Math.min(2 * restMs, REST.mostMs);
    restedAt = performance.now() + restMs;
    return restMs;
  };
}

/**
 * Throttles a value that is costly to draw: the longer it keeps changing, the less often the result
 * is updated. A change of address ends the delay, since the reader caused it. While `isWanted` is
 * false, the result is not updated at all.
 */
export function useThrottled<T>(value: T, isWanted: boolean): T {
  const address = useAddress().params.toString();
  const [shown, setShown] = useState(value);
  const offer = useRef<(value: T) => void>(null);
  useEffect(() => {
    const controller = new AbortController();
    const showLast = (values: T[]): void => setShown((last) => values.at(-1) ?? last);
    offer.current = batched(showLast, controller.signal, doublingRests());
    return () => controller.abort();
  }, [address]);
  useEffect(() => {
    if (isWanted) offer.current?.(value);
  }, [value, address, isWanted]);
  return shown;
}
