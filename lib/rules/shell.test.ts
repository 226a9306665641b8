import { expect, test } from "vitest";
import { simpleCommandsIn } from "./shell";

test.each([
  ['nohup "$TOOLS/deploy" prod', ["deploy prod"]],
  ['env A=1 timeout -k 2 5s "$TOOLS/deploy" prod', ["deploy prod"]],
  ['nohup /usr/bin/env "$TOOLS/deploy" prod', ["deploy prod"]],
  ['sudo -u me "$TOOLS/deploy" prod', ["deploy prod"]],
  ['timeout --signal KILL 5 "$TOOLS/deploy" prod', ["deploy prod"]],
  ['flock -n "$RUN/lock" "$TOOLS/deploy" prod', ["deploy prod"]],
  ['watch -c "$TOOLS/deploy" prod', ["deploy prod"]],
  ['sudo -u me cat "$HOME/notes"', []],
  ['timeout 5 cat "$HOME/notes"', []],
])("the programs of %j whose folder is unknown are %j", (line, expected) => {
  const unknown = simpleCommandsIn(line).filter(({ hasUnknownFolder }) => hasUnknownFolder);
  expect(unknown.map(({ text }) => text)).toEqual(expected);
});
