import { expect, test } from "vitest";
import { simpleCommandsIn } from "./shell";

test.each([
  ['nohup "$TOOLS/deploy" prod', ["deploy prod"]],
  ['env A=1 timeout -k 2 5s "$TOOLS/deploy" prod', ["deploy prod"]],
  ['timeout 5 cat "$HOME/notes"', []],
])("the programs of %j whose folder is unknown are %j", (line, expected) => {
  const unknown = simpleCommandsIn(line).filter(({ hasUnknownFolder }) => hasUnknownFolder);
  expect(unknown.map(({ text }) => text)).toEqual(expected);
});
