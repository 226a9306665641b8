import { expect, test } from "vitest";
import { fieldsOf } from "@/server/platform/fields";
import { common, recordFact } from "@/server/sources/values/draft";
import { readClaim, readEnvelope } from "@/server/sources/values/envelope";
import { isValidFact } from "./valid-fact";

const row = { ...fieldsOf({}, "UTC"), owner: "heron", facets: [] };

const factsWith = (fraction: number | null): unknown[] => [
  {
    ...{ type: "claim-row", key: "c1", session: "tides", filename: "a.json", facets: [] },
    claim: { ...readClaim(row, "c1"), confidence: fraction },
  },
  {
    ...{ type: "message-row", key: "a", processed: null, processedAt: null, facets: [] },
    envelope: { ...readEnvelope(row, "tides", "a.json"), setl: fraction },
  },
  recordFact("d1", {
    ...{ kind: "decisions", key: "d1", text: null, evidence: null, derivesFrom: null },
    ...common(row, null),
    confidence: fraction,
  }),
];

test.each([null, 0, 0.85, 1])("takes a confidence or a SETL of %s", (fraction) => {
  expect(factsWith(fraction).map(isValidFact)).toEqual([true, true, true]);
});

test.each([-0.1, 85])("refuses a confidence or a SETL of %s, as no source gives it", (fraction) => {
  expect(factsWith(fraction).map(isValidFact)).toEqual([false, false, false]);
});
