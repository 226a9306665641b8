import { expect, test } from "vitest";
import { attentionRowsOf } from "./attention-rows";

test.each([
  ["halted", ["4 agents are halted"]],
  ["paused", ["heron", "ibis", "tern", "wren"]],
])("the halts of four agents that are %s have the rows %j", (status, titles) => {
  const agents = ["heron", "ibis", "tern", "wren"].map((id) => ({ id, status }));
  const items = agents.map(({ id }) => ({ id: `agents/${id}/halted`, agent: id, title: id }));
  expect(attentionRowsOf(items, agents).map(({ title }) => title)).toEqual(titles);
});
