import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { hostOf, isLocal, isReported } from "@/lib/agents/place";
import { titleOf } from "@/lib/model/catalogue";
import type { Run } from "@/lib/model/kinds/runs";
import type { RunStep, RunTimeline } from "@/lib/runs/model";
import { counted, formatNumber } from "@/lib/text/words";
import { isoTime } from "@/lib/time/moment";
import { fieldsOf } from "@/server/platform/fields";
import { decode, parseJson } from "@/server/platform/json-file";
import { maskSecrets } from "@/server/platform/secrets/mask";
import type { Reader } from "@/server/queries/reader";
import { sessionOfPath } from "@/server/sources/transcripts/file";
import { stepsIn } from "./steps";
import { recordsWrittenIn } from "./tool-calls";

const MOST_STEPS = 3000;

/** The id of the tool call that started a subagent, from the file beside its transcript. */
function starterOf(path: string): string | null {
  try {
    const meta = parseJson(decode(readFileSync(path.replace(/\.jsonl$/, ".meta.json"))));
    return fieldsOf(meta.value, "utc").text("toolUseId");
  } catch {
    return null;
  }
}

/** The run's steps, with each subagent's under the call that started it, or else by its time. */
function nestedSteps(paths: string[], session: string): RunStep[] {
  const isSubagents = (path: string): boolean => sessionOfPath(path).from === "subagent";
  const main = paths.find((path) => !isSubagents(path));
  let steps = main === undefined ? [] : stepsIn(main, session);
  const nested = paths
    .filter(isSubagents)
    .map((path) => ({ starter: starterOf(path), inner: stepsIn(path, session) }))
    .sort((a, b) => (a.inner[0]?.at ?? "").localeCompare(b.inner[0]?.at ?? ""));
  for (const { starter, inner } of nested) {
    const named = steps.findIndex(({ id }) => id === starter);
    const place =
      named >= 0
        ? named
        : steps.findLastIndex(({ at, depth }) => depth === 0 && at <= (inner[0]?.at ?? ""));
    const depth = (steps[place]?.depth ?? 0) + 1;
    // Subagents that started earlier under the same step stay first.
    let end = place + 1;
    while ((steps[end]?.depth ?? 0) >= depth) end++;
    const indented = inner.map((step) => ({ ...step, depth }));
    steps = steps.slice(0, end).concat(indented, steps.slice(end));
  }
  return steps;
}

/** The steps of a run that has no transcript here: its tool calls, as the index has them. */
function stepsInIndex(reader: Reader, run: string): RunStep[] {
  type Row = Pick<NonNullable<RunStep["call"]>, "tool" | "state" | "durationMs"> & {
    id: string;
    at: number;
    target: string;
  };
  return reader
    .all<Row>(
      "SELECT id, at, tool, target, state, duration durationMs FROM tool_calls WHERE run = ? ORDER BY at",
      run,
    )
    .map(({ id, at, target, ...call }): RunStep => ({
      id,
      at: isoTime(at),
      type: "tool",
      depth: 0,
      text: null,
      contextTokens: null,
      call: { ...call, input: target === "" ? {} : { target }, edited: false, wrote: [] },
    }));
}

function whyNoTranscript({ origins, sessionId }: Run): string {
  if (sessionId === undefined)
    return "No transcript of this run was found. Transcripts are read only from the folders given with --transcripts.";
  if (origins.some(({ folder }) => hostOf(folder) !== null))
    return "Its transcript stays on its own host, so only its tool calls are shown.";
  return origins.some(({ folder }) => isReported(folder))
    ? "It is known from telemetry, so only its tool calls are shown."
    : "Its transcript is gone. Its totals were kept.";
}

/** `sentWords` are those that operators have sent into the run. */
export function timelineOf(reader: Reader, run: Run, sentWords: string[]): RunTimeline {
  const paths = run.origins
    .filter(({ folder, path }) => isLocal(folder) && path.endsWith(".jsonl"))
    .map(({ folder, path }) => join(folder, path))
    .filter((path) => existsSync(path));
  const all =
    paths.length > 0 ? nestedSteps(paths, run.sessionId ?? "") : stepsInIndex(reader, run.id);
  const own = all.filter(({ at }) => at >= (run.at ?? ""));
  const last = own.slice(-MOST_STEPS);
  const written = recordsWrittenIn(reader, run, new Set(last.map(({ id }) => id)));
  const steps = last.map((step) => {
    const wrote = (written.get(step.id) ?? []).map((record) => ({
      kind: record.kind,
      id: record.id,
      title: titleOf(record),
    }));
    return { ...step, call: step.call && { ...step.call, wrote } };
  });
  const notes = [
    paths.length === 0 && whyNoTranscript(run),
    own.length < all.length &&
      `It is a fork, and the ${counted(all.length - own.length, "step")} that it copied are left out.`,
    own.length > steps.length &&
      `Only the last ${formatNumber(steps.length)} of ${counted(own.length, "step")} are shown.`,
  ];
  const isShown = (words: string): boolean =>
    all.some(({ type, text }) => type === "words" && text?.includes(words));
  return {
    steps,
    notes: notes.filter((note) => note !== false),
    waitingWords: sentWords.map(maskSecrets).filter((words) => !isShown(words)),
  };
}
