import { expect, test } from "vitest";
import { findingsIn } from "./findings";
import type { Case } from "./model";

const failure = (id: string): Case => ({
  pattern: "repeated-failure",
  sign: "Failed runs in a row",
  among: "model runs",
  agent: "heron",
  at: "2026-05-04T10:00:00.000Z",
  trajectory: "Runs of heron",
  sources: [],
  record: { kind: "runs", id },
  evidence: `Run ${id} failed`,
});

test("cases of one moment give the same finding in whichever order they were read", () => {
  const cases = ["a", "b", "c"].map(failure);
  const [finding] = findingsIn(cases, [], "UTC");
  expect(finding!.evidence).toHaveLength(3);
  expect(findingsIn(cases.toReversed(), [], "UTC")).toEqual([finding]);
});
