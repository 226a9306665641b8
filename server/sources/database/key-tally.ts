import { hashOf } from "@/lib/text/hash";

export interface KeyTally {
  /** Returns how often the key had been counted before. */
  count: (key: string) => number;
  has: (key: string) => boolean;
  /** How many different keys there are. */
  size: () => number;
}

/** Counts the keys of a table in 8 to 16 bytes each, where a `Set` would hold all their text. */
export function keyTally(): KeyTally {
  let slots = new Float64Array(256);
  let size = 0;
  const repeats = new Map<number, number>();

  function placeOf(hash: number): number {
    let place = hash % slots.length;
    while (slots[place] !== 0 && slots[place] !== hash) place = (place + 1) % slots.length;
    return place;
  }

  function grow(): void {
    const old = slots;
    slots = new Float64Array(Math.ceil(old.length * 1.5));
    for (const hash of old) if (hash !== 0) slots[placeOf(hash)] = hash;
  }

  return {
    count(key) {
      const hash = hashOf(key);
      const place = placeOf(hash);
      if (slots[place] === hash) {
        const earlier = (repeats.get(hash) ?? 0) + 1;
        repeats.set(hash, earlier);
        return earlier;
      }
      slots[place] = hash;
      if (++size > 0.8 * slots.length) grow();
      return 0;
    },
    has: (key) => slots[placeOf(hashOf(key))] !== 0,
    size: () => size,
  };
}
