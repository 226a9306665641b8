import { useEffect, useRef, useState } from "react";
import { useAddress } from "@/components/ui/address";
import { batched } from "./batch";

const LONGEST_REST_MS = 2500;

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
    offer.current = batched(showLast, life.signal, () => LONGEST_REST_MS);
    return () => life.abort();
  }, [address]);
  useEffect(() => {
    if (isWanted) offer.current?.(value);
  }, [value, address, isWanted]);
  return shown;
}
