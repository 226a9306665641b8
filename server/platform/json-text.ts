/** A value that is already written as JSON, so that it is sent on without being parsed. */
export class JsonText<Value> {
  /** Carries the value's type for the compiler. The property does not exist at run time. */
  declare readonly value: Value;

  constructor(readonly text: string) {}
}
