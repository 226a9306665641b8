import { expect, test } from "vitest";
import { MINUTE } from "@/lib/time/moment";
import { longestUnread } from "./touched-agents";

test("every agent is read again in turn, even when all are overdue at each pass", () => {
  const agents = new Map(["heron", "robin", "wren"].map((id) => [id, { readAt: 0 }]));
  const turns = [2, 4, 6, 8].map((minutes) => {
    const id = longestUnread(agents, minutes * MINUTE);
    agents.set(id, { readAt: minutes * MINUTE });
    return id;
  });
  expect(turns).toEqual(["heron", "robin", "wren", "heron"]);
});

test("an agent is overdue after a minute, and after the clock was set back by more", () => {
  const agents = new Map([["heron", { readAt: 10 * MINUTE }]]);
  expect(longestUnread(agents, 11 * MINUTE)).toBeUndefined();
  expect(longestUnread(agents, 12 * MINUTE)).toBe("heron");
  expect(longestUnread(agents, 8 * MINUTE)).toBe("heron");
});
