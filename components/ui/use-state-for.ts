import { useState } from "react";

/** As `useState`, but the value goes back to `initial` whenever `key` changes. */
export function useStateFor<T>(key: string | null, initial: T): [T, (value: T) => void] {
  const [value, setValue] = useState(initial);
  const [lastKey, setLastKey] = useState(key);
  if (key === lastKey) return [value, setValue];
  setLastKey(key);
  setValue(initial);
  return [initial, setValue];
}
