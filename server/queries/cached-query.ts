import type { Kind } from "@/lib/model/record";
import type { Reader } from "./reader";

/**
 * Caches a query's last answer for each reader, until a record of these kinds changes or the
 * arguments differ. Callers share the answer, and must not modify it.
 */
export function cachedQuery<Args extends unknown[], Answer>(
  kinds: Kind[],
  query: (reader: Reader, ...args: Args) => Answer,
): (reader: Reader, ...args: Args) => Answer {
  const answers = new WeakMap<Reader, { basis: string; answer: Answer }>();
  const version = `SELECT epoch || (SELECT total(seq) FROM versions WHERE kind IN ('${kinds.join("', '")}')) FROM meta`;
  return (reader, ...args) =>
    reader.atomically(() => {
      const basis = JSON.stringify([reader.value(version), args]);
      let known = answers.get(reader);
      if (known?.basis !== basis) known = { basis, answer: query(reader, ...args) };
      answers.set(reader, known);
      return known.answer;
    });
}
