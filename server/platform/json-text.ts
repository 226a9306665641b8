/** A value that is already written as JSON, so that it is sent on without being parsed. */
export class JsonText<Value> {
  /** Only the compiler uses this. */
  declare readonly value: Value;

  constructor(readonly text: string) {}
}
