import { expect, test } from "vitest";
import { assessHealth } from "./health";

const NOW = Date.parse("2026-05-04T12:00:00Z");
const ago = (minutes) => new Date(NOW - minutes * 60_000).toISOString();
const budget = (fields) => ({
  at: ago(600),
  spent: 1,
  cutoff: 10,
  exhausted: false,
  consecutiveBlocks: 0,
  lastAudit: null,
  ...fields,
});
const WELL = {
  pausedBy: null,
  unreachable: null,
  watched: true,
  autonomous: true,
  reportedAt: ago(1),
  intervalMinutes: 5,
  budget: null,
  lastHaltAt: null,
  backlog: 0,
  overdueGates: 0,
  failedRuns: 0,
  unreadable: [],
};

test.each([
  [{}, "nominal", "reports on time"],
  [{ reportedAt: ago(30) }, "nominal", "reports on time"],
  [{ reportedAt: ago(31) }, "stale", "31 minutes ago, and one is due every 5 min"],
  [{ reportedAt: ago(90), intervalMinutes: 60 }, "nominal", "reports on time"],
  [{ reportedAt: ago(600), autonomous: false }, "unknown", "no schedule to miss"],
  [{ reportedAt: null }, "unknown", "no heartbeat"],
  [{ reportedAt: null, watched: false }, "unknown", "not watched"],
  [{ reportedAt: ago(-300) }, "degraded", "dated in the future"],
  [{ pausedBy: "mesh", budget: budget({ exhausted: true }) }, "paused", "whole mesh"],
  [
    { budget: budget({ spent: 10, exhausted: true }), reportedAt: ago(600) },
    "halted",
    "(10 of 10)",
  ],
  [{ lastHaltAt: ago(3) }, "halted", "halted 3 minutes ago"],
  [{ lastHaltAt: ago(300) }, "nominal", "reports on time"],
  [{ lastHaltAt: ago(3), budget: budget({}) }, "halted", "nothing shows that it has resumed"],
  [{ lastHaltAt: ago(3), budget: budget({ lastAudit: ago(2) }) }, "nominal", "reports on time"],
  [{ budget: budget({ spent: 9 }) }, "degraded", "nearly spent (9 of 10)"],
  [{ budget: budget({ spent: 900, cutoff: null }) }, "nominal", "reports on time"],
  [
    { budget: budget({ consecutiveBlocks: 2 }), failedRuns: 3 },
    "degraded",
    "blocked. Its last 3 model runs failed",
  ],
  [{ overdueGates: 2 }, "degraded", "2 gates are past their deadline"],
  [{ backlog: 25 }, "degraded", "25 messages are unprocessed"],
  [
    { unreadable: ["heron/state.db"], reportedAt: null },
    "degraded",
    "heron/state.db cannot be read",
  ],
])("%j is %s", (vitals, status, reason) => {
  expect(assessHealth({ ...WELL, ...vitals }, NOW)).toEqual({
    status,
    reason: expect.stringContaining(reason),
  });
});
