import type { Kind, MeshRecord } from "@/lib/model/record";
import { MINUTE } from "@/lib/time/moment";

/** The kinds of record that an agent's health and readings are judged from. */
export const JUDGED_FROM: readonly Kind[] = [
  "messages",
  "budgets",
  "runs",
  "actions",
  "gates",
  "problems",
  "sources",
  "pauses",
  "rules",
  "sensors",
  "observations",
  "triggers",
  "incidents",
];

export interface Touched {
  /** Each agent, with the time of the earliest of its runs and actions that changed. */
  agents: Map<string, string | null>;
  /** Every agent must be judged again, since a collector or a mesh-wide pause or rule changed. */
  all: boolean;
}

/** The agents that have to be judged again, since these records were added, changed or removed. */
export function touchedBy(records: MeshRecord[]): Touched {
  const agents = new Map<string, string | null>();
  let all = false;
  for (const record of records) {
    const { kind, agent, at } = record;
    const isMeshWide = (kind === "pauses" || kind === "rules") && agent === null;
    all ||= isMeshWide || (kind === "sources" && record.type === "collector");
    const others = kind === "messages" ? [...record.to, ...record.unprocessedBy] : [];
    for (const name of [agent ?? [], others].flat()) {
      const earliest = agents.get(name) ?? null;
      const isAct = (kind === "runs" || kind === "actions") && at !== null;
      agents.set(name, isAct && (earliest === null || at < earliest) ? at : earliest);
    }
  }
  return { agents, all };
}

/** Returns the agent that was read longest ago, if that was more than a minute from `now`. */
export function longestUnread(
  agents: ReadonlyMap<string, { readAt: number }>,
  now: number,
): string | undefined {
  const overdue = [...agents].filter(([, { readAt }]) => Math.abs(now - readAt) > MINUTE);
  return overdue.sort(([, a], [, b]) => a.readAt - b.readAt)[0]?.[0];
}
