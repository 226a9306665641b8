import type { Kind } from "./record";

/** Wraps a function of a kind, so that it runs only once for each kind. */
export function perKind<T>(make: (kind: Kind) => T): (kind: Kind) => T {
  const made = new Map<Kind, T>();
  return (kind) => {
    let value = made.get(kind);
    if (value === undefined) made.set(kind, (value = make(kind)));
    return value;
  };
}
