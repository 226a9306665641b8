import type { Aliases } from "@/lib/agents/names";
import type { NamingChange } from "@/lib/agents/naming";
import type { BudgetRestart, GivenVerdict } from "@/lib/approvals/context";
import type { IncidentNote } from "@/lib/incidents/model";
import type { Json, Origin, Tier } from "@/lib/model/base";
import type { AgentCard, Runtime, Schedule } from "@/lib/model/kinds/agents";
import type { Budget } from "@/lib/model/kinds/budgets";
import type { Claim } from "@/lib/model/kinds/claims";
import type { DeliveryRecord } from "@/lib/model/kinds/deliveries";
import type { Attachment } from "@/lib/model/kinds/directives";
import type { Flag } from "@/lib/model/kinds/flags";
import type { FollowUp } from "@/lib/model/kinds/followups";
import type { Message } from "@/lib/model/kinds/messages";
import type { TrailPoint } from "@/lib/model/kinds/psychometrics";
import type { MeshRecord } from "@/lib/model/record";
import type { TriageMark } from "@/lib/model/triage";
import type { RunSlice } from "@/lib/runs/slice";
import type { Moment } from "@/lib/time/moment";

/** A place that is read as a whole: an agent's folder, a lone database, or the run directory. */
export interface Site {
  /** The folder, or the lone database. */
  root: string;
  folder: string;
  /** The agent that the site belongs to. */
  owner: string | null;
}

/** One file, or one table of a database. */
export interface Part extends Site, Origin {}

type Without<R, F extends PropertyKey> = R extends unknown ? Omit<R, F> : never;

/** A record as one source sees it, before the index gives it an id and merges its copies. */
export type Draft = Without<MeshRecord, "id" | "tier" | "origins">;

/**
 * What a row or a file says about a message. Agents' names are as written, with no alias applied.
 */
export type Envelope = Pick<
  Message,
  | "session"
  | "filename"
  | "fromAsWritten"
  | "toAsWritten"
  | "type"
  | "subject"
  | "turn"
  | "parentThread"
  | "urgency"
  | "setl"
  | "ackRequired"
  | "expiresAt"
  | "taskState"
  | "caveats"
> & { at: Moment | null; thread: string | null; statedCid: string | null };

export type StatedClaim = Pick<
  Claim,
  | "key"
  | "text"
  | "confidence"
  | "basis"
  | "verified"
  | "senderSaysVerified"
  | "verifiedAt"
  | "note"
  | "caveats"
>;

export interface MessageFile
  extends
    Envelope,
    Pick<
      Message,
      | "inResponseTo"
      | "actionGate"
      | "severity"
      | "category"
      | "consensus"
      | "signature"
      | "verdictId"
    > {
  body: Json;
  /** The text of the whole file. A collector of an older release does not send it. */
  text?: string;
  /** The file names no sender, so it only gives the body for the row with its filename, if any. */
  isAttachment?: boolean;
  claims: StatedClaim[];
  flags: string[];
  /** Every content id that the mesh's tools could compute for it. The first is the one we show. */
  cids: [string, ...string[]];
}

/** An entry of `agent-registry.json`. */
export interface Peer {
  name: string;
  aliases: string[];
  role: string | null;
  description: string | null;
  autonomous: boolean | null;
}

/** A heartbeat or a mesh-state file. */
export interface StatusFile {
  name: string;
  at: Moment | null;
  host: string | null;
  autonomous: boolean | null;
  schedule: Schedule | null;
  backlog: number | null;
  schemaVersion: number | null;
  /** The runtime that writes reports of this shape. Older collectors leave it out. */
  runtime?: Runtime | null;
  /** A sentence in which a peer reports a problem of its own. */
  complaint?: string | null;
  caveats: string[];
}

export type Statement =
  /** When several drafts describe one record, the draft with the lowest `rank` is shown. */
  | {
      type: "record";
      draft: Draft;
      rank: number;
      /** For a key that holds a time: the key with the time as written. The record's id uses it. */
      writtenKey?: string;
    }
  | {
      type: "message-row";
      envelope: Envelope;
      processed: boolean | null;
      processedAt: Moment | null;
      facets: string[];
    }
  | { type: "message-file"; file: MessageFile }
  | { type: "claim-row"; session: string; filename: string; claim: StatedClaim; facets: string[] }
  | {
      type: "flag-row";
      source: string;
      text: string;
      resolved: boolean;
      resolvedAt: Moment | null;
      facets: string[];
      /** Absent if there are none. */
      caveats?: string[];
    }
  | { type: "manifest"; session: string; status: string | null; purpose: string | null }
  | { type: "identity"; host: string | null }
  | { type: "card"; card: AgentCard }
  | { type: "peer"; peer: Peer }
  | { type: "report"; report: StatusFile }
  | { type: "run-slice"; slice: RunSlice }
  /** An agent's hook has reached the server. A null `installedAt` says that it was removed. */
  | { type: "hook"; agent: string; installedAt: string | null; checkedAt: string }
  /** An agent has sent telemetry, which may be all that is known of it. */
  | { type: "telemetry"; agent: string }
  | { type: "verdict"; session: string; given: GivenVerdict }
  | { type: "sent"; sent: SentMessage }
  | { type: "closure"; sentId: string; agent: string; note: string }
  | { type: "naming"; seq: number; naming: NamingChange }
  | { type: "incident-note"; seq: number; note: IncidentNote }
  | { type: "restart"; restart: BudgetRestart }
  /** An agent's psychometric readings from before this index was built. */
  | { type: "trail"; agent: string; points: TrailPoint[] }
  | { type: "overlay"; id: string; overlay: Overlay };

/** A directive or a verdict in the journal, with the state of its delivery to each folder. */
export interface SentMessage extends Pick<
  FollowUp,
  "subject" | "by" | "session" | "dueAt" | "approvalId" | "conditions"
> {
  id: string;
  at: string;
  /** The time that is written in its message. */
  timestamp: string;
  to: string[];
  directive: { body: string | null; about: Attachment[] } | null;
  deliveries: (Pick<DeliveryRecord, "state" | "note"> & { agent: string; folder: string })[];
}

/** What an operator did to a record. */
export type Overlay =
  /** A null mark means that the record is open, as if it had never been triaged. */
  | { kind: "flags" | "claims"; at: string; note: string | null; mark: TriageMark | null }
  | ({ kind: "budgets"; at: string } & Pick<Budget, "held" | "lastAudit">);

/**
 * One thing that a part says. `key` is made from the content, never a rowid, and is unique in its
 * part.
 */
export type Fact = Statement & { key: string; tier?: Tier };

/** What changed in one part. Plain JSON, so that it can cross a thread or a network. */
export interface ChangeBatch {
  part: Part;
  upserts: Fact[];
  removals: string[];
  /**
   * The state of the file, once it is fully read. If it still matches, a restart skips the file.
   */
  stamp?: string;
  /** The part could not be read, and the batch only reports that. */
  failed?: true;
  /** The part no longer exists. */
  gone?: true;
}

/** Holds the facts that sources have sent so far, so that they can send only differences. */
export interface FactStore {
  factOf: (part: Part, key: string) => Fact | null;
  eachKey: (part: Part) => IterableIterator<string>;
  countFacts: (part: Part) => number;
  find: (part: Part) => KnownPart | null;
  /** Returns the parts of a site whose path starts with `pathPrefix`. */
  partsOf: (root: string, pathPrefix?: string) => KnownPart[];
  /** How many JSON files of a site have been read. */
  countFiles: (root: string) => number;
  sites: () => Site[];
}

export interface KnownPart extends Part {
  stamp: string | null;
  /** When the part was last read successfully. */
  readAt: string | null;
}

/**
 * A message's row, with those of its claims and flags, as the first reading of a database gives it.
 */
export interface BulkMessage {
  rowid: number;
  fact: Extract<Fact, { type: "message-row" }>;
  claims: (BulkRow & Omit<StatedClaim, "senderSaysVerified" | "caveats">)[];
  flags: (BulkRow & Pick<Flag, "text" | "resolved" | "resolvedAt">)[];
}

interface BulkRow {
  rowid: number;
  tier: Tier;
}

/** The index commits this long after it is sent a change, if the sources leave the thread free. */
export const COMMIT_DELAY_MS = 1;

export interface SourceContext {
  factStore: FactStore;
  /**
   * Writes a table's messages straight into the index, and resolves to the messages that must be
   * sent as facts instead. A collector has no index, and so does not provide this.
   */
  load?: (part: Part, messages: BulkMessage[]) => Promise<BulkMessage[]>;
  /** Stores batches. The fact store reflects them as soon as this returns. */
  emit: (batches: ChangeBatch[]) => void;
  /** The agents' aliases, as the index last resolved them. A collector does not provide this. */
  aliases?: () => Aliases;
  /** The zone in which to read times that have no zone. */
  timezone: string;
  /** The key that a message from `human` must be signed with, as PEM. */
  publicKey: string;
  /** In a collector, the strictest tier that may leave the host. */
  shares?: Tier;
  /** A folder of Compositor's own, for private copies. */
  scratchDir: string;
}

export interface RunningSource {
  /** Resolves once everything that existed at the start has been read, or reported as a problem. */
  firstRead: Promise<void>;
  /** Looks for changes that no watcher announced. */
  poll: () => void;
  stop: () => void;
}
