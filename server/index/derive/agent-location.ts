import type { HealthInputs } from "@/lib/agents/health";
import type { PauseInputs } from "@/lib/agents/pause";
import { hostOf, isPeer, isReported } from "@/lib/agents/place";
import type { Pause } from "@/lib/model/kinds/pauses";
import { isoTime } from "@/lib/time/moment";
import { select } from "@/server/index/select";
import type { Sql } from "@/server/platform/sql";
import { lastActivityBetween } from "./activity";

/**
 * How far in the future an agent's record may be dated and still count, since clocks can run ahead.
 */
const CLOCK_SLACK_MS = 60_000;

export interface AgentLocation extends Pick<HealthInputs, "pause" | "unreachable"> {
  /** The agent is known only as a peer. Only its latest rows are known, so they give no backlog. */
  onlyAsPeer: boolean;
  /** The agent has no folder, and is known by what it sends over HTTP or MCP. */
  onlyReports: boolean;
}

/** What an agent's own files say. */
export interface SelfReport {
  id: string;
  /**
   * The host in the agent's identity file, which exists only on the machine that the agent runs on.
   */
  identityHost: string | null;
  /** The host in the agent's last report, which is also in every checkout of its repository. */
  reportedHost: string | null;
  reportedAt: string | null;
}

/**
 * Works out whether an agent's host is reachable and whether a pause applies there. A pause file
 * stops only the agents on its own host.
 */
export function agentLocationOf(sql: Sql, agent: SelfReport, now: number): AgentLocation {
  const sources = select(sql, "sources", "WHERE agent = ?", agent.id);
  const folders = sources.flatMap(({ origins }) => origins.map(({ folder }) => folder));
  const hosts = new Set(folders.filter((folder) => !isPeer(folder)).map(hostOf));
  const onlyAsPeer = folders.length > 0 && hosts.size === 0;
  // The agent is unreachable if every peer or collector that it is read through is failing.
  const connections = onlyAsPeer
    ? sources
    : [...hosts].map(
        (host) => select(sql, "sources", "WHERE path = ? AND +type = 'collector'", host)[0],
      );
  const [lost] = connections.every((each) => each?.state === "failing") ? connections : [];
  return {
    pause: pauseOf(sql, agent, folders, now),
    unreachable: lost ? `its ${onlyAsPeer ? "peer" : "host"} ${lost.path}` : null,
    onlyAsPeer,
    onlyReports: folders.length > 0 && folders.every(isReported),
  };
}

function pauseOf(sql: Sql, agent: SelfReport, folders: string[], now: number): PauseInputs | null {
  const applicable = select(
    sql,
    "pauses",
    "WHERE agent IS NULL OR agent = ? ORDER BY at",
    agent.id,
  );
  const own = folders.filter((folder) => !isPeer(folder) && !isReported(folder));
  const onItsHost = applicable.filter(({ origins }) =>
    origins.some(({ folder }) => own.map(hostOf).includes(hostOf(folder))),
  );
  const pauses = onItsHost.length > 0 ? onItsHost : applicable;
  const first = pauses[0];
  const last = pauses.at(-1);
  if (!first || !last) return null;

  const { at } = last;
  const before = isoTime(now + CLOCK_SLACK_MS);
  const mesh = pauses.some((pause) => pause.agent === null);
  return {
    mesh,
    leftOut: mesh ? undefined : ownerLeftOut(sql, own, pauses),
    at,
    lastAct: at === null ? null : lastActivityBetween(sql, agent.id, at, before),
    ...(onItsHost.length > 0
      ? reachOnMachine(agent, last)
      : { outOfReach: whyNoFileReaches(agent, first, folders), assumption: null }),
  };
}

/** Finds a folder whose owner no pause names. An agent obeys only the file of its exact name. */
function ownerLeftOut(sql: Sql, folders: string[], pauses: Pause[]): string | undefined {
  const paused = pauses.map(({ writtenName, agent }) => writtenName ?? agent);
  const ownerOf = "SELECT owner FROM parts WHERE root = ? LIMIT 1";
  return folders
    .flatMap((folder) => sql.value<string | null>(ownerOf, folder) ?? [])
    .find((owner) => !paused.includes(owner));
}

function whyNoFileReaches(agent: SelfReport, { at }: Pause, folders: string[]): string | null {
  if (folders.some(isReported)) {
    const isTold = (agent.reportedAt ?? "") > (at ?? "");
    return isTold ? null : "it has sent no heartbeat since, in whose answer it would be told";
  }
  if (folders.length === 0) return "its folder is not watched, so it may be on another machine";
  return folders.every(isPeer)
    ? "it is followed as a peer, which no pause reaches"
    : "its host does not have the pause file";
}

/** Names are compared without their domains, which a machine's own name may lack. */
function isSameMachine(a: string, b: string | null): boolean {
  return a.toLowerCase().split(".")[0] === b?.toLowerCase().split(".")[0];
}

/**
 * Decides whether a pause file on this machine reaches the agent. If the identity file names the
 * host that the agent reports from, this is its working folder. The pause is then assumed to work
 * even if the host's name differs from this machine's, as it does inside a container.
 */
function reachOnMachine(
  { identityHost, reportedHost }: SelfReport,
  { machine, origins }: Pause,
): Pick<PauseInputs, "outOfReach" | "assumption"> {
  const host = reportedHost ?? identityHost;
  const isOnCollectorHost = origins.some(({ folder }) => hostOf(folder) !== null);
  if (isOnCollectorHost || machine === undefined || host === null || isSameMachine(host, machine))
    return { outOfReach: null, assumption: null };
  return isSameMachine(host, identityHost)
    ? { outOfReach: null, assumption: `That holds only if its host, ${host}, is this machine.` }
    : { outOfReach: `it reports from ${host}, and the pause is on ${machine}`, assumption: null };
}
