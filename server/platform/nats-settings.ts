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

/** The site under which a replica's index keeps how far it has read. */
export const BUS_ROOT = "nats";
