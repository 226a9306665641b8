import { HELD_CALLS, RECORDED_RUNS, WATCHED_FOLDERS } from "@/lib/diagnostics/first-steps";
import type { Diagnosis } from "@/lib/diagnostics/model";
import { parseListQuery } from "@/lib/list/query";
import type { Kind } from "@/lib/model/record";
import { counted } from "@/lib/text/words";
import type { View } from "@/server/queries/engine";

/** Checks the steps of Settings › Connect. Each is optional, so none of them can fail. */
export async function setupChecks(view: Pick<View, "ask" | "channel">): Promise<Diagnosis[]> {
  const { ask, channel } = view;
  const { agents } = (await channel.snapshot()).summary;
  const totalOf = async (kind: Kind, query: string): Promise<number> =>
    (await ask("list", parseListQuery(kind, query))).total;
  const steps = [
    {
      check: "Folders",
      seen: await totalOf("sources", WATCHED_FOLDERS),
      noun: "watched folder",
      remedy: "Start Compositor with an agent's folder as its PATH.",
    },
    {
      check: "Transcripts",
      seen: await totalOf("runs", RECORDED_RUNS),
      noun: "recorded run",
      remedy: "Start Compositor with --transcripts ~/.claude/projects.",
    },
    {
      check: "Hooks",
      seen: agents.filter(({ enforcement }) => enforcement).length,
      noun: "installed hook",
      remedy: "Run compositor hook install. Settings › Connect gives the whole command.",
    },
    {
      check: "Held calls",
      seen: await totalOf("approvals", HELD_CALLS),
      noun: "held tool call",
      remedy: "Add a rule that asks, in Operations › Rules, and have the agent make such a call.",
    },
  ];
  return steps.map(({ check, seen, noun, remedy }) => ({
    area: "setup",
    check,
    agent: null,
    ...(seen > 0
      ? { result: "pass", detail: `Compositor has seen ${counted(seen, noun)}.`, remedy: null }
      : { result: "no data", detail: `Compositor has seen no ${noun}.`, remedy }),
  }));
}
