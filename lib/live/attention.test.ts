import { expect, test } from "vitest";
import { attentionFor } from "./attention";

const NOW = Date.parse("2026-05-04T12:00:00Z");
const inMinutes = (minutes) => new Date(NOW + minutes * 60_000).toISOString();
const agent = (status, at = null, more = {}) => ({
  agents: [{ kind: "agents", id: "heron", status, at, schedule: null, backlog: null, ...more }],
});
const gate = (began, due) => ({
  waitingGates: [
    { kind: "gates", awaiting: "ibis", at: inMinutes(began), timeoutAt: inMinutes(due) },
  ],
});
const request = (due) => ({
  approvals: [{ kind: "approvals", at: null, severity: "info", deadline: inMinutes(due) }],
});
const severities = (situation) =>
  attentionFor(
    {
      agents: [],
      approvals: [],
      failing: [],
      waitingGates: [],
      strained: [],
      due: [],
      unread: [],
      incidents: [],
      monitors: [],
      problems: [],
      approvalCount: 0,
      overdueCount: 0,
      problemCount: 0,
      ...situation,
    },
    NOW,
  ).map(({ severity }) => severity);

test.each([
  ["a nominal agent", agent("nominal"), []],
  ["a halted agent", agent("halted"), ["critical"]],
  ["a newly stale agent", agent("stale", inMinutes(-31)), ["critical"]],
  ["an agent that may be idle", agent("stale", inMinutes(-31), { backlog: 0 }), ["warning"]],
  ["an agent that an operator halted", agent("halted", null, { haltedBy: "ana" }), ["info"]],
  ["a long stale agent", agent("stale", inMinutes(-91)), ["warning"]],
  [
    "an agent that worked long after its last report, and has just gone stale",
    agent("stale", inMinutes(-200), { workedAt: inMinutes(-31) }),
    ["critical"],
  ],
  [
    "an agent whose work ended long ago too",
    agent("stale", inMinutes(-200), { workedAt: inMinutes(-91) }),
    ["warning"],
  ],
  ["a gate with time left", gate(-10, 50), []],
  ["a short gate that has just opened", gate(-1, 9), []],
  ["a gate near its deadline", gate(-50, 10), ["critical"]],
  ["a gate past its deadline", gate(-70, -10), ["warning"]],
  ["a request with time left", request(16), ["info"]],
  ["a request near its deadline", request(14), ["critical"]],
  [
    "several things, worst first",
    { ...agent("degraded"), ...request(16), ...gate(-50, 10) },
    ["critical", "warning", "info"],
  ],
])("%s", (_, situation, expected) => {
  expect(severities(situation)).toEqual(expected);
});
