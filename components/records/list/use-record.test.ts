import { expect, test } from "vitest";
import { mayBeLinked } from "./use-record";

test.each(["messages", "gates", "psq-scores"])(
  "a message and %s of its session may be linked, whichever arrives later",
  (kind) => {
    const message = { kind: "messages", session: "survey" };
    expect(mayBeLinked(message, { kind, session: "survey" })).toBe(true);
    expect(mayBeLinked({ kind, session: "survey" }, message)).toBe(true);
    expect(mayBeLinked(message, { kind, session: "other" })).toBe(false);
  },
);
