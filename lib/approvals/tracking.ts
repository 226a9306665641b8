/**
 * Dependency tracking: a value is recomputed only when something that it read has changed. A stage
 * computes one value for each key, and has a `Subscriber` for each that records what was read. The
 * caller must refresh the stages in order, each after the stages that it reads from.
 */

interface Subscriber {
  markStale: () => void;
  /** Each function unsubscribes this subscriber from one key that it read. */
  forget: (() => void)[];
}

/** Tracks reads and changes, by key, of values that are stored elsewhere. */
export interface Signal {
  read: (key: string) => void;
  change: (key: string) => void;
}

/** A tracked index of sorted items, in which an item can have any number of keys. */
export interface Lookup<T> {
  /** The items that have any of these keys. The list is valid until the next `swap`. */
  get: (...keys: string[]) => readonly T[];
  swap: (before: T | undefined, after: T | undefined) => void;
}

export interface TrackedStage {
  markStale: (key: string) => void;
  refresh: () => void;
}

export interface Tracking {
  signal: () => Signal;
  /** `placeOf` gives an item's sort key. `onChange` is called for each key whose items change. */
  lookup: <T>(
    keysOf: (item: T) => string[],
    placeOf: (item: T) => string,
    onChange?: (key: string) => void,
  ) => Lookup<T>;
  stage: <V>(
    compute: (key: string, before: V | undefined) => V | undefined,
    onChange: (before: V | undefined, after: V | undefined, key: string) => void,
  ) => TrackedStage;
}

export function tracking(): Tracking {
  let reading: Subscriber | null = null;

  function signal(): Signal {
    const subscribers = new Map<string, Set<Subscriber>>();
    return {
      read(key) {
        const subscriber = reading;
        const known = subscribers.get(key) ?? new Set();
        if (!subscriber || known.has(subscriber)) return;
        subscribers.set(key, known.add(subscriber));
        subscriber.forget.push(
          () => known.delete(subscriber) && known.size === 0 && subscribers.delete(key),
        );
      },
      change(key) {
        for (const subscriber of subscribers.get(key) ?? []) subscriber.markStale();
      },
    };
  }

  const lookup: Tracking["lookup"] = (keysOf, placeOf, onChange) => {
    const lists = new Map<string, Parameters<typeof keysOf>[0][]>();
    const { read, change } = signal();
    return {
      get(...keys) {
        keys.forEach(read);
        const [first = [], ...rest] = keys.map((key) => lists.get(key) ?? []);
        if (rest.every((list) => list.length === 0)) return first;
        const items = [...new Set(first.concat(...rest))];
        return items.sort((a, b) => (placeOf(a) < placeOf(b) ? -1 : 1));
      },
      swap(before, after) {
        [before, after].forEach((item, isAdded) => {
          if (item === undefined) return;
          for (const key of new Set(keysOf(item))) {
            const list = lists.get(key) ?? [];
            const place = placeAmong(list, placeOf(item), placeOf);
            if (isAdded) list.splice(place, 0, item);
            else list.splice(list.indexOf(item, place), 1);
            if (list.length > 0) lists.set(key, list);
            else lists.delete(key);
            change(key);
            onChange?.(key);
          }
        });
      },
    };
  };

  const stage: Tracking["stage"] = (compute, onChange) => {
    const stale = new Set<string>();
    const known = new Map<string, { subscriber: Subscriber; value: ReturnType<typeof compute> }>();
    return {
      markStale: (key) => stale.add(key),
      refresh() {
        for (const key of stale) {
          const before = known.get(key);
          for (const forget of before?.subscriber.forget ?? []) forget();
          const subscriber: Subscriber = { markStale: () => stale.add(key), forget: [] };
          reading = subscriber;
          const value = compute(key, before?.value);
          reading = null;
          if (value === undefined && subscriber.forget.length === 0) known.delete(key);
          else known.set(key, { subscriber, value });
          stale.delete(key);
          if (value !== before?.value) onChange(before?.value, value, key);
        }
      },
    };
  };

  return { signal, lookup, stage };
}

/** Binary search: the index of the first item whose sort key is not below `place`. */
function placeAmong<T>(items: T[], place: string, placeOf: (item: T) => string): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    const item = items[middle];
    if (item !== undefined && placeOf(item) < place) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function isSameList<T>(a: readonly T[], b: readonly T[]): boolean {
  return a.length === b.length && a.every((item, place) => item === b[place]);
}
