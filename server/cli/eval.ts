import { Command, type CommanderError } from "commander";
import { type Scorecard, scorecardOf, type InvariantTrace } from "@/lib/invariants/scorecard";
import { sumOf } from "@/lib/statistics/rate";
import { causeOf } from "@/server/platform/errors";
import { skippedInWords } from "@/server/sources/json-lines";
import { readTrace } from "@/server/sources/trace/read";
import { timezoneOption } from "./options";
import { printLines } from "./read-once";

/** The highest exit status used as a count. Shells give other meanings to higher statuses. */
const MOST_FAILURES = 125;
export const NOT_CHECKED = MOST_FAILURES + 1;

export function evalCommand(): Command {
  return new Command("eval")
    .description("check a trace against the four invariants; exits with the number of failures")
    .argument("<TRACE>", "a JSONL file of events")
    .option("--json", "print the scorecard as JSON")
    .addOption(timezoneOption())
    .exitOverride(exitAfterUsage)
    .action(run);
}

/** A wrong flag would otherwise exit with 1, which stands for one failed check. */
function exitAfterUsage({ exitCode }: CommanderError): never {
  process.exit(exitCode === 0 ? 0 : NOT_CHECKED);
}

function run(path: string, { json, timezone }: { json?: true; timezone: string }): void {
  let trace: InvariantTrace;
  try {
    trace = readTrace(path, timezone);
    if (trace.proposals.size === 0 && trace.skipped.length > 0) {
      throw new Error(`none of its lines is an event. ${skippedInWords(trace).slice(0, -1)}`);
    }
  } catch (error) {
    console.error(`compositor: Cannot check ${path}: ${causeOf(error)}.`);
    process.exitCode = NOT_CHECKED;
    return;
  }
  const scorecard = scorecardOf(path, trace);
  if (trace.skipped.length > 0) console.error(skippedInWords(trace));
  if (json) console.log(JSON.stringify(scorecard, null, 2));
  else printLines(scorecardLines(scorecard));
  const failures = sumOf(Object.values(scorecard.invariants), ({ fail }) => fail);
  process.exitCode = Math.min(failures, MOST_FAILURES);
}

function scorecardLines({ trace, proposals, events, invariants }: Scorecard): string[] {
  const lines = Object.entries(invariants).flatMap(([name, score]) => [
    "",
    score.applicable === 0
      ? `${name}: no data, since it applies to no proposal`
      : `${name}: ${score.pass} of ${score.applicable} pass, and it does not apply to ${score["n/a"]}`,
    ...score.failures.map(([id, reason]) => `  ${id}: ${reason}`),
  ]);
  return [`${trace}: ${proposals} proposals, ${events} events`, ...lines];
}
