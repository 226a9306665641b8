import { onHost } from "@/lib/agents/place";
import type { Tier } from "@/lib/model/base";
import { isoTime, timeFields } from "@/lib/time/moment";
import type { Fact, Part } from "@/server/sources/batch";
import { type Common, recordFact } from "@/server/sources/values/draft";
import type { WaitingResume } from "./journal-pauses";

export const HOST_ROOT = "collector";
const MISSED_HEARTBEATS = 3;

/** What a replica knows of one collector. It is stored as JSON in the stamp of `hostPart`. */
export interface HostState {
  name: string;
  runDir: string;
  heartbeatMs: number;
  shares: Tier;
  /** The id of the collector's fact store, and the number of the last batch received from it. */
  ledger: string;
  number: number;
  /** The stream and position of the host's last fact batch. */
  stream: string;
  position: number;
  /** True if no fact batch has been missed since the host's last snapshot began. */
  whole: boolean;
  /**
   * True until this replica has had all of a snapshot, since it last had none of the host's facts.
   * Also true while the host catches up after a start or an outage.
   */
  loading: boolean;
  /** When its last fact batch came, and whether that said that the collector was stopping. */
  heardAt: number;
  left: boolean;
  /** When the host became reachable. Null while it is unreachable. */
  upSince: number | null;
  agents: string[];
  /** The facts of its pause files. They are kept here, since not all of them go into the index. */
  pauses: Fact[];
  /** How many facts or messages were malformed since the last snapshot, and when the first came. */
  rejected: { count: number; at: number } | null;
}

export function hostPart({ name, runDir }: HostState): Part {
  const folder = onHost(name, runDir);
  return { root: onHost(name, HOST_ROOT), folder, owner: null, path: ".", table: null };
}

export function isReachable({ left, heardAt, heartbeatMs }: HostState, now: number): boolean {
  return !left && now - heardAt <= MISSED_HEARTBEATS * heartbeatMs;
}

function removes({ filenames, lease }: WaitingResume, pause: Fact): boolean {
  const until = pause.type === "record" && pause.draft.kind === "pauses" && pause.draft.until;
  return filenames.includes(pause.key) && (lease === undefined || lease === until);
}

/**
 * Leaves out a pause file whose resume waits only because the host is unreachable, or has just
 * returned. Such a file would keep every hook and reporting agent of the cluster paused.
 */
function pausesInForce({ name, upSince, pauses }: HostState, resumes: WaitingResume[]): Fact[] {
  const waiting = resumes.filter(
    ({ host, triedAt }) => host === name && (upSince === null || upSince > triedAt),
  );
  return pauses.filter((pause) => !waiting.some((resume) => removes(resume, pause)));
}

/** Returns a host's source record, its pauses, and a record for each of its problems. */
export function hostFacts(state: HostState, resumes: WaitingResume[]): Fact[] {
  const { name, upSince, heardAt, left, whole, loading, shares, rejected } = state;
  const about = (at: number | null): Common & { path: string } => ({
    agent: null,
    ...timeFields(at === null ? null : isoTime(at)),
    facets: [],
    caveats: [],
    path: name,
  });
  const problem = (key: string, at: number, message: string): Fact =>
    recordFact(`${key} ${name}`, {
      kind: "problems",
      ...about(at),
      message,
      scope: "source",
      lastGoodAt: key === "unreachable" ? isoTime(at) : null,
    });

  const facts = [
    recordFact(`host ${name}`, {
      kind: "sources",
      ...about(upSince ?? heardAt),
      type: "collector",
      state: upSince === null ? "failing" : whole && !loading ? "current" : "reading",
      parts: state.agents.length,
      progress: null,
      schemaVersion: null,
    }),
    ...pausesInForce(state, resumes),
  ];
  if (upSince === null) {
    const why = left ? "its collector was stopped" : "its collector sends no heartbeats";
    facts.push(problem("unreachable", heardAt, `This host is unreachable: ${why}.`));
  }
  if (!whole) {
    const message =
      "Some of what this host sent is missing. It has been asked to send everything again.";
    facts.push(problem("incomplete", upSince ?? heardAt, message));
  }
  if (rejected) {
    const message = `${rejected.count} of its facts were left out as malformed. Is its collector of another release?`;
    facts.push(problem("rejected", rejected.at, message));
  }
  if (shares !== "private") {
    const reason = `Its collector sends no files, no subjects, and no tables above the ${shares} tier`;
    facts.push(
      recordFact(`kept ${name}`, { kind: "skipped", ...about(null), table: null, reason }),
    );
  }
  return facts;
}
