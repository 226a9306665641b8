import type { Prices } from "@/lib/runs/prices";

/** A meshd or a status server that the operator named. */
export interface PeerAddress {
  /** Has no trailing slash. */
  url: string;
  token: string | null;
}

/** How to reach NATS. Plain data, so that it can be sent to a thread. Files are named by path. */
export interface NatsSettings {
  /** The servers' URLs. Each may include a user and password, or a token. */
  servers: string[];
  /** A `.creds` file, or a file with an NKey's seed. */
  creds?: string;
  ca?: string;
  cert?: string;
  key?: string;
  /** How many servers keep each stream. The default is 3 in a NATS cluster, and otherwise 1. */
  copies?: number;
}

/** What the engine needs to know. Paths are absolute. */
export interface Settings {
  paths: string[];
  traces: string[];
  /** DigitalPsychology event files. */
  events: string[];
  /** Claude Code's `projects` folders. */
  transcripts?: string[];
  /** The operator's own prices, by model. */
  prices?: Prices;
  dataDir: string;
  runDir: string;
  timezone: string;
  /** Maps an agent's other name to the name that it is shown under. */
  aliases: Record<string, string>;
  /** A hash of the code that reads sources. The index is rebuilt when this changes. */
  build: string;
  demo: boolean;
  readOnly: boolean;
  /** How long observed history is kept. With 0, none is kept. */
  historyDays: number;
  /** The service that scores texts for psychological safety. */
  psqUrl: string | null;
  /** The assumed cost of one tool call, for the calibration check. */
  tokensPerCall: number;
  peers?: PeerAddress[];
  /** The NATS connection. If set, this server is a replica, and collectors read its agents. */
  bus?: NatsSettings;
  /** How long a command waits for a collector or a peer. */
  commandTtlMinutes?: number;
}
