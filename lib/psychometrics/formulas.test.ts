import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ageOf, headlineOf } from "@/lib/model/constructs";
import { HOUR, MINUTE } from "@/lib/time/moment";
import { corpusDir, hasCorpus } from "@/scripts/corpus.js";
import { calibrationOf } from "./calibration";
import { computeBlocks } from "./formulas";
import { contradictionsIn, readingsOf } from "./readings";
import { concernOf } from "./trail";
import { afterActivity, welfareNote } from "./welfare";

const AT = "2026-05-04T10:00:00.000Z";
const NOW = Date.parse(AT);
const RESTING = { unprocessed_messages: 0, budget_spent: 0, budget_cutoff: 0, errors_last_hour: 0 };
const inputs = (metrics) =>
  Object.fromEntries(
    Object.entries(metrics).map(([name, value]) => [name, { value, at: AT, from: "" }]),
  );
const read = (metrics, reported = {}) => readingsOf(inputs(metrics), reported);

test.skipIf(!hasCorpus)("gives the mesh's own outputs for all 60 vectors", () => {
  const vectors = JSON.parse(readFileSync(join(corpusDir, "psychometrics-vectors.json"), "utf8"));
  expect(vectors).toHaveLength(60);
  for (const { metrics, expected } of vectors) {
    const blocks = computeBlocks(metrics);
    for (const [name, block] of Object.entries(expected)) {
      for (const [field, value] of Object.entries(block)) {
        const actual = blocks[name][field];
        expect(typeof actual, field).toBe(typeof value);
        if (typeof value !== "number") expect(actual, field).toBe(value);
        else
          expect(Math.abs(actual - value), field).toBeLessThan(
            name === "workload" ? 0.1001 : 0.01001,
          );
      }
    }
  }
});

test("an agent without sensors has no affect, however quiet its database", () => {
  const { emotional_state: affect } = read(RESTING);
  expect(affect).toMatchObject({ basis: null, values: { affect_category: null } });
  expect(affect.missing).toEqual(expect.arrayContaining(["context_pressure", "tool_calls"]));
  expect(Object.values(read({})).filter(({ basis }) => basis !== null)).toEqual([]);
});

test("says which input moved a reading, and by how much", () => {
  const { workload } = read({ context_pressure: 0.5, tool_calls: 0 });
  expect(workload.moved).toEqual([{ input: "context_pressure", field: "cognitive_load", by: 15 }]);
});

test("an exhausted budget is halted, and not full automation", () => {
  const words = [{ budget_spent: 9, budget_cutoff: 8 }, { human_in_loop: 1 }, RESTING].map(
    (metrics) => headlineOf("supervisory_control", read(metrics).supervisory_control),
  );
  expect(words).toEqual(["halted", "level 5", "level 7"]);
});

test("a report stands over the computed reading, and can contradict the others", () => {
  const readings = read(
    { ...RESTING, context_pressure: 0.9, tool_calls: 90 },
    { flow: { at: AT, values: { score: 0.8 } } },
  );
  expect(readings.flow).toMatchObject({ basis: "reported", values: { score: 0.8, in_flow: null } });
  expect(contradictionsIn(readings).map((words) => words.split(" ")[0])).toEqual([
    "Valence",
    "Working",
  ]);
});

test("overload and a falling reserve are concerns only while they are current", () => {
  const full = read({ ...RESTING, context_pressure: 0.85, tool_calls: 10 });
  const low = read({ ...RESTING, context_pressure: 0.6, tool_calls: 10 });
  const peak = (ago) => [
    { at: NOW - ago, reserve: 0.8, load: null, valence: null, activation: null },
  ];
  expect(concernOf(full, [], NOW)).toEqual({
    concern: "overloaded",
    reason: "Its context is 85% full.",
  });
  expect(concernOf(full, [], NOW + HOUR).concern).toBeNull();
  expect(concernOf(low, peak(10 * MINUTE), NOW).concern).toBe("losing reserve");
  expect(concernOf(low, peak(2 * HOUR), NOW).concern).toBeNull();
  const working = { ...RESTING, context_pressure: 0.1, tool_calls: 10, budget_cutoff: 1000 };
  const [halted, nearly] = [1000, 999].map((budget_spent) => read({ ...working, budget_spent }));
  expect(halted.resource_model.values.cognitive_reserve).toBe(0);
  expect(concernOf(halted, peak(10 * MINUTE), NOW).concern).toBeNull();
  expect(concernOf(nearly, peak(10 * MINUTE), NOW).concern).toBe("losing reserve");
});

test("calibration has no verdict on what was not observed", () => {
  const results = (metrics, observedTokensPerCall) =>
    calibrationOf(
      { inputs: inputs(metrics), readings: read(metrics), observedTokensPerCall },
      7000,
    ).map(({ result }) => result);
  expect(results({}, null)).toEqual(["no data", "no data", "fail", "fail", "fail"]);
  expect(results({ tool_calls: 81, context_pressure: 0 }, 5000).slice(0, 3)).toEqual([
    "pass",
    "fail",
    "pass",
  ]);
  expect(results({ tool_calls: 80 }, 4000).slice(0, 2)).toEqual(["fail", "pass"]);
});

test("welfare speaks after three hours without a break, or over a late decision", () => {
  const long = { began: 0, lastActive: 3 * HOUR };
  const noon = { hour: 12, deciding: true };
  expect(welfareNote(afterActivity(long, 3 * HOUR + MINUTE), noon)).toContain("3 hours");
  const rested = afterActivity(long, 4 * HOUR);
  expect(welfareNote(rested, noon)).toBeNull();
  expect(welfareNote(rested, { hour: 2, deciding: false })).toBeNull();
  expect(welfareNote(rested, { hour: 2, deciding: true })).toContain("late");
});

test("an agent's own report passes for no sensor, shows its age, and may be on another scale", () => {
  const reported = (flow) =>
    read(
      {},
      {
        working_memory: { at: AT, values: { capacity_load: 0.4 } },
        flow: { at: AT, values: flow },
      },
    );
  const readings = reported({ score: 4, conditions_met: 4 });
  const checks = calibrationOf({ inputs: {}, readings, observedTokensPerCall: null }, 7000);
  expect(checks.find(({ name }) => name === "yerkes_dodson")?.result).toBe("fail");
  expect(headlineOf("flow", readings.flow)).toBe("4 of 5");
  expect(headlineOf("flow", reported({ score: 4 }).flow)).toBe("score 4, off the scale");
  expect([MINUTE, 275 * 24 * HOUR].map((ms) => ageOf(readings.flow, NOW + ms))).toEqual([
    null,
    "9 months old",
  ]);
});
