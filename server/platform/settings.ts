/** A meshd or a status server that the operator named. */
export interface PeerAddress {
  /** With no slash at its end. */
  url: string;
  token: string | null;
}

/** How to reach NATS. Plain data, so that it can be sent to a thread. Files are named by path. */
export interface BusSettings {
  /** A user and password, or a token, can be part of each. */
  servers: string[];
  /** A `.creds` file, or a file with an NKey's seed. */
  creds?: string;
  ca?: string;
  cert?: string;
  key?: string;
  /** How many servers keep each stream. Three in a cluster, unless given. */
  copies?: number;
}

/** What the engine needs to know. Paths are absolute. */
export interface Settings {
  paths: string[];
  traces: string[];
  /** DigitalPsychology event files. */
  events: string[];
  dataDir: string;
  runDir: string;
  timezone: string;
  /** An agent's other name, and the name that it should go under. */
  aliases: Record<string, string>;
  /** Names the code that reads sources. An index that other code built is rebuilt. */
  build: string;
  demo: boolean;
  readOnly: boolean;
  /** How long observed history is kept. With 0, none is. */
  historyDays: number;
  /** The service that scores texts for psychological safety. */
  psqUrl: string | null;
  /** What a tool call is taken to cost, for the calibration check. */
  tokensPerCall: number;
  peers?: PeerAddress[];
  /** Makes it a replica, whose agents are behind collectors. */
  bus?: BusSettings;
  /** How long a command waits for a collector or a peer. */
  commandTtlMinutes?: number;
}
