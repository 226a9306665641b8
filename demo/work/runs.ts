import type { Scene } from "@/demo/scene";
import type { AgentId } from "@/demo/story/agents";
import { sqliteTime } from "@/demo/time";

const ERRORS = [
  "The model did not answer within 120 s",
  "Rate limited; retried after 30 s",
  "The answer did not match the message schema",
];

/** A failed run is retried at once and the retry succeeds, so failures never degrade an agent. */
export function runModel(scene: Scene, agent: AgentId, prompt: string): void {
  if (scene.random.chance(0.05)) recordRun(scene, agent, prompt, scene.random.pick(ERRORS));
  recordRun(scene, agent, prompt, null);
}

/** The model's provider is down for some minutes, and the supervisor then declines to try again. */
export function failInABurst(scene: Scene, agent: AgentId): void {
  for (let run = 0; run < 14; run++) {
    const error =
      run < 9
        ? `API Error: 529 Overloaded (request req_${4410 + 37 * run})`
        : `Circuit breaker is open after ${run} failures`;
    recordRun({ ...scene, now: scene.now + run * 40_000 }, agent, "/sync", error);
  }
}

function recordRun(scene: Scene, agent: AgentId, prompt: string, error: string | null): void {
  const { now, random } = scene;
  const folder = scene.folder(agent);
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
