/** What the engine needs to know. Paths are absolute. */
export interface Settings {
  paths: string[];
  dataDir: string;
  runDir: string;
  timezone: string;
  /** An agent's other name, and the name that it should go under. */
  aliases: Record<string, string>;
  demo: boolean;
  readOnly: boolean;
}
