/** A value that is already written as JSON, so that it is sent on without being parsed. */
export class JsonText<Value> {
  /** Carries the value's type for the compiler. The property does not exist at run time. */
  declare readonly value: Value;

  constructor(readonly text: string) {}
}

/** As `JSON.stringify`, but an infinite number becomes a string, and not null. */
export function jsonWithInfinity(value: unknown): string {
  return JSON.stringify(value, (_, each: unknown) =>
    each === Infinity || each === -Infinity ? String(each) : each,
  );
}
