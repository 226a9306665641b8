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
  /** Null in a verdict of release 0.1.0, whose id of a round rests on the subject. */
  subject: string | null;
  /** The time zone that it was given under and the present one, if they differ. */
  zones: { then: string; now: string } | null;
  verdict: Verdict;
  reason: string | null;
  until: string | null;
  agent: string | null;
  wording: string | null;
  /** The content keys of the repeated messages that it covers. */
  covers: string[];
  /** For halts, which are too many to list: the time of the last that it covers. */
  through: string | null;
  by: string;
  at: string;
  /** The time and subject of its message, by which a row with no file is recognised. */
  sent: { at: string; subject: string } | null;
  /** The agents that its message is addressed to. */
  recipients: string[];
  /** All its deliveries were given up, so it does not count. */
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
  /** The moments at which it was started again, oldest first, each with how in words. */
  restarts: { at: string; summary: string }[];
}

/** What is needed to name a request, as it is now and as it was under other settings. */
export interface RequestNaming {
  /** A short, stable name for a natural key. */
  idOf: (...key: (string | number | null)[]) => string;
  /** An agent's canonical name, and then its aliases. */
  namesOf: (agent: string) => string[];
  /** A time, and then how it was read in each other time zone that a verdict was given under. */
  timesOf: (at: string | null) => (string | null)[];
  /** With nothing masked or cut. */
  subjectOf: (message: Message) => string | null;
}

/** What is asked of the index about one session, as it is needed. */
export interface SessionStore extends Omit<RequestNaming, "timesOf"> {
  session: string;
  /** Those that have any of these names in one of their lists, oldest first. */
  messagesWith: (column: "filenames" | "inResponseTo", filenames: string[]) => Message[];
  /** In the order of their first messages, each with the tie-break and the id of that. */
  senders: () => { name: string; first: string; id: string }[];
  /** As JSON text. */
  bodyOf: (message: Message) => string;
  /** Its text with nothing masked or cut, by which repeats are told apart. */
  wordsOf: (message: Message) => string;
  haltOf: (agent: string) => HaltHistory;
  /** When an agent first acted between two moments, if it did. */
  actedBetween: (agent: string, after: string, before: string) => string | null;
}

/** Whatever has any one of these values is found. */
type AnyOf<Key extends string> = Partial<Record<Key, (string | null | undefined)[]>>;

/** All that one session's approvals and rounds are judged from. Lists are oldest first. */
export interface SessionSituation
  extends RequestNaming, Omit<SessionStore, "messagesWith" | "senders"> {
  messagesNamed: (filenames: string[]) => Message[];
  repliesTo: (filenames: string[]) => Message[];
  senders: () => string[];
  /** The gates that await `human` on any of these files. */
  gatesOn: (filenames: string[]) => readonly Gate[];
  /** The messages from `human` that can answer its requests. They can be in another session. */
  fromHumanWith: (
    values: AnyOf<"answers" | "decidesIn" | "verdictId" | "sentAt">,
  ) => readonly Message[];
  /** Those that have lapsed too. */
  verdictsWith: (
    values: AnyOf<"about" | "cid" | "filename" | "covers" | "haltsOf" | "verdictId" | "sentAt">,
  ) => readonly GivenVerdict[];
  hasPassed: (at: string) => boolean;
}
