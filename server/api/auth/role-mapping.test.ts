import { expect, test } from "vitest";
import { roleOf } from "./role-mapping";

const MAPPING = {
  "*@Reef.example": "viewer",
  "group:lab": "researcher",
  "ana@reef.example": "operator",
};

test.each([
  ["ANA@reef.example", ["lab"], "operator"],
  ["bo@reef.example", ["lab"], "researcher"],
  ["bo@reef.example", ["ana@reef.example"], "viewer"],
  [null, ["lab"], "researcher"],
  ["ana@reef.example.other.example", ["Lab"], null],
  [null, [], null],
])("%s in %j has the role %s", (address, groups, role) => {
  expect(roleOf({ address, groups }, MAPPING)).toBe(role);
});
