import type { Vitals } from "@/lib/health";
import { hostOf, isPeer } from "@/lib/place";
import { select } from "@/server/index/select";
import type { Sql } from "@/server/sql";

export interface Whereabouts extends Pick<Vitals, "pausedBy" | "unreachable"> {
  /** Only its latest rows are known, so they do not give its backlog. */
  onlyAsPeer: boolean;
}

/** What depends on the machine that an agent is on. A pause file stops only its own host's agents. */
export function whereaboutsOf(sql: Sql, agent: string): Whereabouts {
  const sources = select(sql, "sources", "WHERE agent = ?", agent);
  const folders = sources.flatMap(({ origins }) => origins.map(({ folder }) => folder));
  const hosts = new Set(folders.filter((folder) => !isPeer(folder)).map(hostOf));
  const onlyAsPeer = folders.length > 0 && hosts.size === 0;

  const pause = select(
    sql,
    "pauses",
    "WHERE agent IS NULL OR agent = ? ORDER BY agent",
    agent,
  ).find(
    ({ origins }) =>
      folders.length === 0 || origins.some(({ folder }) => hosts.has(hostOf(folder))),
  );
  const ways = onlyAsPeer
    ? sources
    : [...hosts].map(
        (host) => select(sql, "sources", "WHERE path = ? AND +type = 'collector'", host)[0],
      );
  const [lost] = ways.every((way) => way?.state === "failing") ? ways : [];
  return {
    pausedBy: pause ? (pause.agent === null ? "mesh" : "agent") : null,
    unreachable: lost ? `its ${onlyAsPeer ? "peer" : "host"} ${lost.path}` : null,
    onlyAsPeer,
  };
}
