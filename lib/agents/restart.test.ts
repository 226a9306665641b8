import { expect, test } from "vitest";
import type { Agent } from "@/lib/model/kinds/agents";
import type { Pause } from "@/lib/model/kinds/pauses";
import { HOUR } from "@/lib/time/moment";
import { obstaclesTo } from "./restart";

const AT = "2026-05-04T10:00:00.000Z";
const heron = { id: "heron", at: AT, status: "nominal", reason: "", budget: null, host: "pier" };

function causes(agent: object, pauses: object[] = [], hoursOn = 0) {
  const now = Date.parse(AT) + hoursOn * HOUR;
  return obstaclesTo({ ...heron, ...agent } as Agent, pauses as Pause[], now).map(
    ({ cause }) => cause,
  );
}

test("a pause does not hide a spent budget or a dead process", () => {
  const agent = { status: "paused", budget: { spent: 5, cutoff: 5 } };
  const pauses = [{ agent: null }, { agent: "heron" }, { agent: "egret" }];
  expect(causes(agent, pauses, 2)).toEqual(["mesh-pause", "pause", "budget", "silence"]);
});

test("a halt with budget to spare is told from a spent budget", () => {
  expect(causes({ status: "halted", budget: { spent: 1, cutoff: 5 } })).toEqual(["halt"]);
});

test("an unlimited agent, one that is run by hand and one never heard from have not stopped", () => {
  expect(causes({ budget: { spent: 900, cutoff: null } })).toEqual([]);
  expect(causes({ status: "unknown", autonomous: false }, [], 48)).toEqual([]);
  expect(causes({ status: "unknown", at: null }, [], 48)).toEqual([]);
});
