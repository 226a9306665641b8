import { isDateOnly } from "@/lib/time/moment";

export type Scalar = string | number | boolean | null;

/** A value of a record that lists can filter by and, unless it is a `list`, sort by. */
export interface Column<R> {
  type: "text" | "number" | "boolean" | "list";
  of: (record: R) => Scalar | readonly string[];
  /**
   * For a column that says whether a field has a value, that field's name. The column is false for
   * a reader who may not see the field.
   */
  tellsOf?: string;
  /** For a list that is named after a single-valued field, that field, by which it is sorted. */
  sortsBy?: (record: R) => Scalar;
}

export function isTime(column: string): boolean {
  return column === "at" || column === "deadline" || column.endsWith("At");
}

type FieldsOf<R, V> = { [F in keyof R]: R[F] extends V ? F : never }[keyof R] & string;

/** Declares a kind's plain fields as columns, with the type checker holding each to its type. */
export function fields<R extends object>(
  byType: Partial<{
    text: FieldsOf<R, string | null>[];
    number: FieldsOf<R, number | null>[];
    boolean: FieldsOf<R, boolean | null>[];
    list: FieldsOf<R, string[]>[];
  }>,
): Record<string, Column<R>> {
  const types = ["text", "number", "boolean", "list"] as const;
  return Object.fromEntries(
    types.flatMap((type) =>
      (byType[type] ?? []).map((field) => {
        // eslint-disable-next-line @typescript-eslint/consistent-type-assertions -- FieldsOf has checked it
        const held = (record: R): Scalar | string[] => record[field] as Scalar | string[];
        return [
          field,
          { type, of: isTime(field) ? (record: R) => withMidnight(held(record)) : held },
        ];
      }),
    ),
  );
}

/**
 * Turns a date into its midnight. Times are compared as text, and a bare date would sort before the
 * start of its own day.
 */
function withMidnight(value: Scalar | string[]): Scalar | string[] {
  return typeof value === "string" && isDateOnly(value) ? `${value}T00:00:00.000Z` : value;
}
