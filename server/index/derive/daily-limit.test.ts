import { expect, onTestFinished, test } from "vitest";
import { transcriptWriter } from "@/demo/work/transcript";
import { emptySlice } from "@/lib/runs/slice";
import { HOUR, isoTime } from "@/lib/time/moment";
import { select } from "@/server/index/select";
import { ruleFact } from "@/server/sources/journal/facts";
import { readLine } from "@/server/sources/transcripts/events";
import { readLines } from "@/server/sources/transcripts/lines";
import { fillSlice } from "@/server/sources/transcripts/slice";
import { batchOf, directIndex } from "@/testing/direct-index";
import { scratchFolder } from "@/testing/watching";

const AGENTS = ["heron", "robin", "wren"];
const MIDNIGHT_IN_CHICAGO = Date.parse("2026-05-05T05:00:00Z");
const SPENT_AT = MIDNIGHT_IN_CHICAGO - 8 * HOUR;

/** Says that an agent has the hook, and has made one model call. */
function spendingOf(agent) {
  const place = { projects: scratchFolder(), cwd: "/work", session: agent, startsAt: SPENT_AT };
  const transcript = transcriptWriter(place);
  transcript.reply("Done");
  const lines = readLines(transcript.file, 0).values.map((value) => readLine(value, agent));
  const empty = emptySlice({ session: agent, from: "transcript", agent, createdAt: SPENT_AT });
  const at = isoTime(SPENT_AT);
  return [
    batchOf(agent, "hook", agent, { type: "hook", agent, installedAt: at, checkedAt: at }),
    batchOf(agent, "run", agent, {
      type: "run-slice",
      slice: fillSlice(empty, lines, [], () => true),
    }),
  ];
}

/** Adds a limit that every agent has passed. Returns a function that lists the degraded agents. */
function limitedBy({ agent = null, until = null }) {
  const { writer, reader, close } = directIndex(scratchFolder(), "America/Chicago");
  onTestFinished(close);
  const terms = { tool: "*", action: "deny", dailyUsd: 0.01, twoOperators: false };
  const unset = { pattern: null, request: null, overrides: null, removedBy: null };
  const made = { id: "limit", at: isoTime(SPENT_AT), by: "ana" };
  const rule = ruleFact({ ...made, ...terms, ...unset, agent, until });
  writer.gather([...AGENTS.flatMap(spendingOf), batchOf("heron", "rules", "limit", rule)]);
  writer.settle();
  writer.markFilled();
  while (writer.isBehind()) writer.settle();
  writer.beginLogging();
  return (now) => {
    writer.assess(now);
    return select(reader, "agents", "WHERE status = 'degraded' ORDER BY id").map(({ id }) => id);
  };
}

test("no agent is degraded by a daily limit after midnight in the agents' zone", () => {
  const degradedAt = limitedBy({});
  expect(degradedAt(MIDNIGHT_IN_CHICAGO - 1000)).toEqual(AGENTS);
  expect(degradedAt(MIDNIGHT_IN_CHICAGO)).toEqual([]);
});

test("no agent is degraded by a daily limit once its rule has expired", () => {
  const end = SPENT_AT + HOUR;
  const degradedAt = limitedBy({ until: isoTime(end) });
  expect(degradedAt(end - 1000)).toEqual(AGENTS);
  expect(degradedAt(end)).toEqual([]);
});

test("a daily limit may name its agent in another case", () => {
  expect(limitedBy({ agent: "Wren" })(SPENT_AT + HOUR)).toEqual(["wren"]);
});
