import { hostOf } from "@/lib/agents/place";
import type { Host } from "@/lib/api/commands";
import type { Origin } from "@/lib/model/base";
import { select } from "@/server/index/select";
import type { Sql } from "@/server/platform/sql";

export function hostsAmong(origins: Origin[]): Set<string | null> {
  return new Set(origins.map(({ folder }) => hostOf(folder)));
}

/**
 * Lists every host with a collector. `paused` says whether the host has a pause file for the mesh
 * or for `agent`.
 */
export function hostsOf(sql: Sql, agent: string | null = null): Host[] {
  const pauses = select(sql, "pauses", "WHERE agent IS NULL OR agent = ?", agent);
  const paused = hostsAmong(pauses.flatMap(({ origins }) => origins));
  const open = select(sql, "deliveries", "WHERE state IN ('waiting', 'failing')");
  const waitingOn = open.map(({ target }) => hostOf(target));

  return select(sql, "sources", "WHERE type = 'collector' ORDER BY path").map((source) => ({
    name: source.path,
    runDir: source.origins[0]?.folder ?? "",
    reachable: source.state !== "failing",
    since: source.at,
    agents: source.parts,
    paused: paused.has(source.path),
    waiting: waitingOn.filter((host) => host === source.path).length,
  }));
}
