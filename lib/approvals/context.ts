import type { Gate } from "@/lib/model/kinds/gates";
import type { Message } from "@/lib/model/kinds/messages";
import type { Verdict, VerdictProgress } from "@/lib/model/verdict";

/** A verdict in the journal, with the state of its delivery. */
export interface GivenVerdict extends Pick<
  VerdictProgress,
  "deliveredAt" | "destinations" | "error" | "givenUp"
> {
  verdictId: string;
  about: string;
  cid: string;
  filenames: string[];
  /** Null in a verdict of release 0.1.0, where the subject was part of a round's id. */
  subject: string | null;
  /** The time zone in which the verdict was given and the present one. Null if they are equal. */
  zones: { then: string; now: string } | null;
  verdict: Verdict;
  reason: string | null;
  conditions?: string[];
  /** It approves another input than that of the held tool call. */
  isEdited?: boolean;
  until: string | null;
  agent: string | null;
  wording: string | null;
  /** The content keys of the repeated messages that it covers. */
  covers: string[];
  /**
   * Halts are too many to list in `covers`, so this is the time of the last halt that it covers.
   */
  through: string | null;
  by: string;
  at: string;
  /** The time and subject of its message, by which a row with no file is recognised. */
  sent: { at: string; subject: string } | null;
  /** The agents that its message is addressed to. */
  recipients: string[];
  /** All of the verdict's deliveries were given up, so it does not count. */
  lapsed: boolean;
}

/** An operator's change to a budget that lets a halted agent run again. */
export interface BudgetRestart {
  agent: string;
  change: "reset" | "cutoff" | "release";
  by: string;
  at: string;
}

/** What is known of whether, and when, an agent's halts have ended. */
export interface HaltHistory {
  halted: boolean;
  /** The times when the agent was started again, oldest first, each with a phrase that says how. */
  restarts: { at: string; summary: string }[];
}

/** What is needed to work out a request's ids, under the present and under earlier settings. */
export interface RequestNaming {
  /** Makes a short, stable id from a natural key. */
  idOf: (...key: (string | number | null)[]) => string;
  /** An agent's canonical name, and then its aliases. */
  namesOf: (agent: string) => string[];
  /** A time, followed by the instants that it was read as in the time zones of earlier verdicts. */
  timesOf: (at: string | null) => (string | null)[];
  /** The message's subject, with nothing masked or cut. */
  subjectOf: (message: Message) => string | null;
}

/** Reads one session's data from the index, on demand. */
export interface SessionStore extends Omit<RequestNaming, "timesOf"> {
  session: string;
  /** The messages that have any of `filenames` in the given column, oldest first. */
  messagesWith: (column: "filenames" | "inResponseTo", filenames: string[]) => Message[];
  /** Senders in the order of their first messages, each with that message's sort key and id. */
  senders: () => { name: string; first: string; id: string }[];
  /** The message's body as JSON text. */
  bodyOf: (message: Message) => string;
  /** The message's text with nothing masked or cut. Repeats are recognised by it. */
  wordsOf: (message: Message) => string;
  haltOf: (agent: string) => HaltHistory;
  /** When an agent first acted between two moments, if it did. */
  actedBetween: (agent: string, after: string, before: string) => string | null;
}

/** A filter that matches an item with any one of the listed values. */
type AnyOf<Key extends string> = Partial<Record<Key, (string | null | undefined)[]>>;

/** All that one session's approvals and rounds are judged from. Lists are oldest first. */
export interface SessionContext
  extends RequestNaming, Omit<SessionStore, "messagesWith" | "senders"> {
  messagesNamed: (filenames: string[]) => Message[];
  repliesTo: (filenames: string[]) => Message[];
  senders: () => string[];
  /** The gates that await `human` on any of these files. */
  gatesOn: (filenames: string[]) => readonly Gate[];
  /** The messages from `human` that can answer this session's requests, in whatever session. */
  fromHumanWith: (
    values: AnyOf<"answers" | "decidesIn" | "verdictId" | "sentAt">,
  ) => readonly Message[];
  /** The matching verdicts, including lapsed ones. */
  verdictsWith: (
    values: AnyOf<"about" | "cid" | "filename" | "covers" | "haltsOf" | "verdictId" | "sentAt">,
  ) => readonly GivenVerdict[];
  hasPassed: (at: string) => boolean;
}
