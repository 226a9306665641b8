import type { Base } from "@/lib/model/base";
import { type Moment, timeFields } from "@/lib/time/moment";
import type { Fields } from "@/server/platform/fields";
import type { Draft, Fact } from "@/server/sources/batch";

/** One row, or one object in a file, with the agent whose folder it is in. */
export interface Row extends Fields {
  owner: string | null;
  facets: string[];
}

export type Common = Pick<Base, "agent" | "at" | "dateOnly" | "facets" | "caveats">;

/**
 * Returns the fields that every draft has. A row that names no agent belongs to its folder's agent.
 */
export function common(row: Row, at: Moment | null, agent = row.text("agent_id")): Common {
  return { agent: agent ?? row.owner, ...timeFields(at), facets: row.facets, caveats: row.caveats };
}

export function keyOf(...values: (string | number | null)[]): string {
  return values.join("\n");
}

/**
 * Makes the fact for a record whose key holds a time. The parsed time can depend on `--timezone`,
 * so the fact also gets a key with the time as written, from which its id is made.
 */
export function timedFact(
  keyWith: (time: string | null) => string,
  time: { at: Moment | null; written: string | null },
  draft: Draft,
): Fact {
  return {
    type: "record",
    key: keyWith(time.at),
    draft,
    rank: 0,
    writtenKey: keyWith(time.written),
  };
}

/** A time, both as it is read and as it was written. */
export function timeOf(row: Row, ...names: string[]): Parameters<typeof timedFact>[1] {
  const at = row.moment(...names);
  return { at, written: at && row.text(...names) };
}

export function recordFact(key: string, draft: Draft): Fact {
  return { type: "record", key, draft, rank: 0 };
}
