import type { Sqlite } from "@/server/platform/sqlite";

/**
 * Adds `regexp` and `generate_series`, which queries written for the `sqlite3` shell may rely on.
 */
export function addShellFunctions(db: Sqlite): void {
  db.function("regexp", { deterministic: true, safeIntegers: true }, matches);
  db.table("generate_series", {
    columns: ["value"],
    parameters: ["start", "stop", "step"],
    safeIntegers: true,
    rows: series,
  });
}

type Value = string | number | bigint | Buffer | null;

function matches(pattern: Value, text: Value): bigint | null {
  if (pattern === null || text === null) return null;
  try {
    return BigInt(new RegExp(String(pattern), "s").test(String(text)));
  } catch (error) {
    throw new RangeError(`"${String(pattern)}" is not a regular expression`, { cause: error });
  }
}

function* series(...bounds: unknown[]): Generator<[bigint]> {
  if (bounds.includes(null)) return;
  const [start, stop = 2n ** 32n - 1n, step = 1n] = bounds.map((bound) =>
    bound === undefined || typeof bound === "bigint" ? bound : BigInt(Math.trunc(Number(bound))),
  );
  if (start === undefined) throw new RangeError("generate_series needs its first value");
  for (let value = start; step < 0n ? value >= stop : value <= stop; value += step || 1n) {
    yield [value];
  }
}
