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
const pause = (fields) => ({
  ...{ mesh: true, at: ago(30), outOfReach: null, assumption: null, lastAct: null },
  ...fields,
});
const act = (minutes) => ({ what: "sent a message", at: ago(minutes) });
const WELL = {
  pause: null,
  runtime: null,
  sleepMode: null,
  complaint: null,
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
  [{ pause: pause(), budget: budget({ exhausted: true }) }, "paused", "whole mesh"],
  [{ pause: pause(), sleepMode: false }, "nominal", "its runtime is not known"],
  [{ pause: pause({ lastAct: act(28) }) }, "paused", "whole mesh"],
  [{ pause: pause({ at: ago(3), lastAct: act(2) }) }, "degraded", "may be finishing"],
  [{ pause: pause({ lastAct: act(15) }) }, "degraded", "15 minutes after it was paused. Stop it"],
  [{ sleepMode: true }, "unknown", "sleep_mode is on"],
  [{ budget: budget({ spent: 4, cutoff: 5 }) }, "degraded", "nearly spent (4 of 5)"],
  [{ budget: budget({ exhausted: true, held: { by: "ana" } }) }, "halted", "ana halted it."],
  [{ reportedAt: ago(45), intervalMinutes: null }, "stale", "may only be idle"],
  [{ reportedAt: ago(45), runtime: "agentd", backlog: 2 }, "stale", "Work waits for it"],
  [{ reportedAt: ago(45), complaint: "It has failed." }, "degraded", "It has failed."],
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
])("%j is %s", (inputs, status, reason) => {
  expect(assessHealth({ ...WELL, ...inputs }, NOW)).toEqual({
    status,
    reason: expect.stringContaining(reason),
  });
});
