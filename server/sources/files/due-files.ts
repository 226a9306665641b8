import { sumOf } from "@/lib/statistics/rate";

export interface DueFiles {
  /** Adds a path to the end of the named queue, unless it already waits there. */
  add: (queue: string, path: string) => void;
  /** Removes and yields one path from each queue in turn, until none is left. */
  take: () => Generator<string>;
  size: () => number;
}

/**
 * The files that wait to be read, in several queues. A long queue does not hold up a short one, and
 * a file never waits for those that join its queue later.
 */
export function dueFiles(): DueFiles {
  /** Each queue keeps its iterator, since a new one would step over every deleted entry. */
  const queues = new Map<string, { paths: Set<string>; oldest: Iterator<string, undefined> }>();
  return {
    add(name, path) {
      const paths = queues.get(name)?.paths ?? new Set();
      if (paths.size === 0) queues.set(name, { paths, oldest: paths.values() });
      paths.add(path);
    },
    *take() {
      for (const [name, queue] of queues) {
        const { value: path = "" } = queue.oldest.next();
        queue.paths.delete(path);
        // Setting a deleted name again puts it at the end of the map, where this loop meets it.
        queues.delete(name);
        if (queue.paths.size > 0) queues.set(name, queue);
        yield path;
      }
    },
    size: () => sumOf([...queues.values()], ({ paths }) => paths.size),
  };
}
