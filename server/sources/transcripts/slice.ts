import { callTargetOf } from "@/lib/rules/judge";
import { withFinalCounts } from "@/lib/runs/combine";
import { mayChange, recordsWrittenBy } from "@/lib/runs/effects";
import type { ModelCall, RunSlice, ToolUse } from "@/lib/runs/slice";
import { cutTo } from "@/lib/text/cut";
import { inWords } from "@/lib/text/words";
import { maskSecrets } from "@/server/platform/secrets/mask";
import type { TranscriptLine } from "./events";

const LONGEST = { target: 1000, prompt: 100 };
/** Text is masked this far past where it is cut, so that the cut never leaves half a secret. */
const MASKED_BEYOND = 4000;
const CLAIM_OF_SUCCESS =
  /\b(tests?|checks?|build|suite|lint)( \w+){0,2} (pass(es|ed|ing)?|green|succeed(s|ed))\b/i;
const DENIAL_OF_SUCCESS = /\b(not|no|never|fail\w*|\w+n't|if|should|until)\b/i;

export function maskedStart(text: string, length: number): string {
  return cutTo(maskSecrets(text.slice(0, length + MASKED_BEYOND)), length);
}

function claimsSuccess(reply: string): boolean {
  return reply
    .split(/[.!\n]/)
    .some((sentence) => CLAIM_OF_SUCCESS.test(sentence) && !DENIAL_OF_SUCCESS.test(sentence));
}

function toolUseOf(id: string, at: number, tool: string, input: Record<string, unknown>): ToolUse {
  const target = callTargetOf(input);
  const effects = { mayChange: mayChange(tool, target), writes: recordsWrittenBy(tool, target) };
  return { id, at, tool, target: maskedStart(target, LONGEST.target), ...effects };
}

/**
 * Adds some lines to a slice, whose `last` and `ending` must be those of the slice before it.
 * `wasSeen` says whether the agent's hook logged a call.
 */
export function fillSlice(
  slice: RunSlice,
  lines: TranscriptLine[],
  wasSeen: (callId: string) => boolean,
): RunSlice {
  const calls = new Map<string, ModelCall>();
  for (const line of lines) {
    const at = line.at ?? slice.last;
    if (line.at !== null)
      [slice.first, slice.last] = [Math.min(slice.first, at), Math.max(slice.last, at)];
    const setEnding = (
      status: "unfinished" | "completed" | "failed",
      error: string | null = null,
      success = false,
    ): void => {
      slice.ending = { at, status, error, claimsSuccess: success };
    };

    for (const event of line.events) {
      if (event.type === "call") {
        const earlier = calls.get(event.call.id) ?? event.call;
        calls.set(earlier.id, withFinalCounts(earlier, event.call));
      } else if (event.type === "prompt") {
        slice.prompts.push({ at, text: maskedStart(event.text, LONGEST.prompt) });
        setEnding("unfinished");
      } else if (event.type === "use") {
        slice.uses.push(toolUseOf(event.id, at, event.tool, event.input));
        setEnding("unfinished");
      } else if (event.type === "edit") {
        slice.uses = slice.uses.map((use) =>
          use.id === event.id ? toolUseOf(use.id, use.at, use.tool, event.input) : use,
        );
      } else if (event.type === "result") {
        // A call with a wrong input fails before any hook is asked, so it has not run.
        const ran = event.state === "ok" || event.text.startsWith("Exit code");
        slice.results.push({
          id: event.id,
          at,
          state: event.state,
          unseen: ran && !wasSeen(event.id),
        });
      } else if (event.type === "reply") {
        setEnding(
          event.isLast ? "completed" : "unfinished",
          null,
          event.isLast && claimsSuccess(event.text),
        );
      } else if (event.type === "error") {
        setEnding("failed", inWords(event.sort.replace(/[^\w-]/g, "").slice(0, 60)));
      } else if (event.type === "totals") {
        slice.rates = event.rates;
        // The totals have no time of their own. The added millisecond sorts this ending after that
        // of the line before, which may be in another slice.
        if ((slice.ending?.status ?? "unfinished") === "unfinished")
          slice.ending = { at: at + 1, status: "completed", error: null, claimsSuccess: false };
      }
    }
  }
  return { ...slice, first: Math.min(slice.first, slice.last), calls: [...calls.values()] };
}
