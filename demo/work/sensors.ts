import { renameSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { WorkContext } from "@/demo/context";
import type { AgentId } from "@/demo/story/agents";
import { SNAPSHOT } from "@/lib/model/kinds/observations";
import { computeBlocks, type Metrics } from "@/lib/psychometrics/formulas";
import { HOUR, isoTime, MINUTE } from "@/lib/time/moment";

/** An agent gives psychometric readings either in its mesh-state or in sensor files. */
const WITH_MESH_STATE_READINGS: AgentId[] = ["lantern", "echo"];
const WITH_SENSOR_FILES: AgentId[] = ["nautilus", "coral"];
const SNAPSHOTS = 24;

/** Readings follow sine waves, so that charts move. Echo's context is always nearly full. */
function metricsAt(
  agent: AgentId,
  now: number,
): Required<Pick<Metrics, "context_pressure" | "tool_calls">> & Metrics {
  const wave = (hours: number, phase = agent.length): number =>
    (1 + Math.sin((2 * Math.PI * now) / (hours * HOUR) + phase)) / 2;
  const context = agent === "echo" ? 0.82 + 0.08 * wave(5) : 0.2 + 0.15 * wave(5, 0);
  return {
    context_pressure: Math.round(100 * context) / 100,
    tool_calls: Math.round(12 + 40 * wave(7)),
    unprocessed_messages: Math.round((agent === "echo" ? 8 : 4) * wave(3)),
    total_messages: 1,
    errors_last_hour: 0,
    deliverables_completed: 2,
    session_duration_minutes: 95,
    budget_spent: 4,
    budget_cutoff: 60,
  };
}

function blocksAt(agent: AgentId, now: number): object {
  // These two are left out, since the server takes them from the budget and the agent's card.
  const { supervisory_control, personality, ...blocks } = computeBlocks(metricsAt(agent, now));
  return blocks;
}

/** The psychometric readings that an agent adds to its mesh-state. */
export function reportedBlocks(agent: AgentId, now: number): object {
  return WITH_MESH_STATE_READINGS.includes(agent)
    ? { ...blocksAt(agent, now), tokens_per_call: 6200 }
    : {};
}

export function writeSensors(runDir: string, agent: AgentId, startedAt: number, now: number): void {
  if (!WITH_SENSOR_FILES.includes(agent)) return;
  const metrics = metricsAt(agent, now);
  const files = {
    [`.claude-context-pct-${statSync(runDir).uid}`]: Math.round(100 * metrics.context_pressure),
    [`${agent}-tool-calls`]: metrics.tool_calls,
    [`${agent}-session-start`]: isoTime(startedAt - 95 * MINUTE),
    [`${agent}-completed-tasks.jsonl`]: '{"task": "morning survey"}\n{"task": "data release"}',
  };
  for (const [name, content] of Object.entries(files)) {
    const draft = path.join(runDir, ".sensor.tmp");
    writeFileSync(draft, `${content}\n`);
    renameSync(draft, path.join(runDir, name));
  }
}

export function seedSnapshots({ now, folder }: WorkContext, agent: AgentId): void {
  if (![...WITH_MESH_STATE_READINGS, ...WITH_SENSOR_FILES].includes(agent)) return;
  for (let step = SNAPSHOTS; step > 0; step--) {
    const at = now - HOUR - step * 15 * MINUTE;
    folder(agent)
      .state()
      .insert("event_log", {
        timestamp: isoTime(at),
        agent_id: agent,
        event_type: SNAPSHOT,
        payload: JSON.stringify(blocksAt(agent, at)),
      });
  }
}
