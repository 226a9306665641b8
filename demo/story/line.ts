import type { Random } from "@/demo/random";
import type { Json } from "@/lib/model/base";
import type { AgentId } from "./agents";
import type { Subject } from "./vocabulary";

export interface Session {
  name: string;
  purpose: string;
  subject: Subject;
  status?: "open" | "closed";
}

export type Claim = [text: string, confidence: number, basis: string];

export interface Action {
  type: string;
  description: string;
  /** The evaluator's tier: 1 is a self-check, 2 a peer's review, 3 a human's. */
  tier?: 1 | 2 | 3;
  /** Why the evaluator blocked it. */
  blockedFor?: string;
}

/** One message of a script, before it has a turn, a time and a filename. */
export interface Line {
  from: AgentId;
  to: AgentId | AgentId[] | "all" | "human";
  type: string;
  subject: string;
  /** Markdown, or a structured payload. */
  body: string | Record<string, Json>;
  urgency?: "low" | "normal" | "high";
  claims?: Claim[];
  flags?: string[];
  /** Names the sub-thread that it belongs to. */
  subThread?: string;
  /** The sender waits at a gate for the answer. */
  gated?: true;
  /** What the sender did before it wrote. */
  action?: Action;
  /** Further fields of the envelope. */
  envelope?: Record<string, Json>;
}

export interface Script {
  session: Session;
  topic: string;
  lines: Line[];
}

/** Makes a script of everyday work, with different details each time. */
export type Routine = (random: Random) => Script;

/** A script that appears once, in the seeded history. */
export interface Episode extends Script {
  daysAgo: number;
}
