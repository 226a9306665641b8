import type { Progress, Verdict } from "@/lib/model/approval";
import type { Gate } from "@/lib/model/operations";
import type { Message } from "@/lib/model/transport";

/** A verdict in the journal, with the state of its delivery. */
export interface GivenVerdict extends Pick<Progress, "deliveredAt" | "error" | "givenUp"> {
  verdictId: string;
  about: string;
  cid: string;
  filenames: string[];
  verdict: Verdict;
  reason: string | null;
  until: string | null;
  agent: string | null;
  wording: string | null;
  /** The ids of the repeated messages that it covers. */
  covers: string[];
  /** For halts, which are too many to list: the time of the last that it covers. */
  through: string | null;
  by: string;
  at: string;
}

/** All that one session's approvals and rounds are judged from. */
export interface SessionSituation {
  session: string;
  /** At least those that ask, vote, are from `human` or have a gate, oldest first. */
  messages: Message[];
  /** As JSON text. */
  bodyOf: (message: Message) => string;
  /** The gates that await `human`. */
  gates: Gate[];
  /** Oldest first. */
  verdicts: GivenVerdict[];
  /** Whether an agent is still halted, and when its budget was last reset. */
  haltOf: (agent: string) => { halted: boolean; lastAudit: string | null };
  /** A short, stable name for a natural key. */
  idOf: (...key: (string | null)[]) => string;
  now: number;
}
