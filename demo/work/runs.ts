import type { WorkContext } from "@/demo/context";
import type { AgentId } from "@/demo/story/agents";
import { sqliteTime } from "@/demo/time";

const ERRORS = [
  "The model did not answer within 120 s",
  "Rate limited; retried after 30 s",
  "The answer did not match the message schema",
];

/** A failed run is retried at once and the retry succeeds, so failures never degrade an agent. */
export function runModel(context: WorkContext, agent: AgentId, prompt: string): void {
  if (context.random.chance(0.05)) recordRun(context, agent, prompt, context.random.pick(ERRORS));
  recordRun(context, agent, prompt, null);
}

/** Records 14 failed runs in a row, which Compositor shows as an incident. */
export function failInABurst(context: WorkContext, agent: AgentId): void {
  for (let run = 0; run < 14; run++) {
    const error =
      run < 9
        ? `API Error: 529 Overloaded (request req_${4410 + 37 * run})`
        : `Circuit breaker is open after ${run} failures`;
    recordRun({ ...context, now: context.now + run * 40_000 }, agent, "/sync", error);
  }
}

function recordRun(
  context: WorkContext,
  agent: AgentId,
  prompt: string,
  error: string | null,
): void {
  const { now, random } = context;
  const folder = context.folder(agent);
  const duration = random.int(4000, 48_000);
  folder.state().insert(folder.tables.runs, {
    agent_id: agent,
    event_id: `evt-${random.int(2 ** 28, 2 ** 32 - 1).toString(16)}`,
    prompt,
    exit_code: error === null ? 0 : 1,
    duration_ms: duration,
    cost: random.decimal(duration / 400_000, duration / 200_000, 3),
    status: error === null ? "completed" : "failed",
    error,
    started_at: sqliteTime(error === null ? now : now - 1000),
  });
}
