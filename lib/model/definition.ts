import type { z } from "zod";
import type { Column } from "./column";
import type { Kind } from "./record";
import type { Tag } from "./tags";

/** What the screen says about a list, and where the list is. */
export interface Guide {
  /** The address of the view that holds the list. */
  home: string;
  about: string;
  /** What would put records in the list. It is shown while the list is empty. */
  fills: string;
  /** What a time range means for the list, where that is not obvious. It is shown while one is set. */
  inRange?: string;
}

/** What a row shows besides its record's title, agent and time. */
export interface RowContent {
  detail?: string | null;
  tags: (Tag | null)[];
}

/** A list of the records that are related to one record in one way. */
export interface Relation {
  label: string;
  kind: Kind;
  query: string;
}

/** How the records of one kind are named, listed, shown, linked and hidden. */
export interface KindInfo<R> extends Guide {
  noun: readonly [one: string, many: string];
  title: (record: R) => string;
  columns: Record<string, Column<R>>;
  /** The default order: a column's name, after a `-` to descend. */
  sort: string;
  /** Fields that anonymous readers never get, in any tier, each with the value to give instead. */
  guarded?: Partial<R>;
  row: (record: R) => RowContent;
  related?: (record: R) => Relation[];
}

/** A kind of record. Its lists, search, events, tiers, export and OpenAPI entry derive from it. */
export interface KindDefinition<Schema extends z.ZodObject> extends KindInfo<z.infer<Schema>> {
  schema: Schema;
}

export function filledByTable(name: string): string {
  return `This fills when an agent writes to the ${name} table of its database.`;
}

type Filters = Record<string, string | number | null | string[]>;

/** Returns nothing if a filter has no value, since that relation would list every record. */
export function relation(label: string, kind: Kind, filters: Filters): Relation[] {
  const pairs = Object.entries(filters).map(([name, values]) =>
    [values ?? []].flat().map((value) => [name, String(value)]),
  );
  if (pairs.some((values) => values.length === 0)) return [];
  return [{ label, kind, query: new URLSearchParams(pairs.flat()).toString() }];
}
