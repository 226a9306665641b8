import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import path from "node:path";
import { beginTransaction, type Transaction } from "./database";
import { type Generation, localSchema, SCHEMA_VERSION, stateSchema, TABLE_NAMES } from "./schema";

/** An agent's folder, open for writing. Each database is opened when it is first asked for. */
export interface Folder {
  dir: string;
  generation: Generation;
  tables: (typeof TABLE_NAMES)[Generation];
  state: () => Transaction;
  /** `state.local.db`. An older agent has none, so there this is the same as `state`. */
  local: () => Transaction;
  /** Writes the file atomically, so that no reader sees a part of it. */
  writeJson: (file: string, content: object) => void;
  /** Null when the file is missing or broken. */
  readJson: (file: string) => unknown;
  commit: () => void;
  close: () => void;
}

export function openFolder(dir: string, generation: Generation): Folder {
  const opened = new Map<string, Transaction>();
  const open = (name: string): Transaction => {
    const transaction = opened.get(name) ?? beginTransaction(path.join(dir, name));
    opened.set(name, transaction);
    return transaction;
  };

  return {
    dir,
    generation,
    tables: TABLE_NAMES[generation],
    state: () => open("state.db"),
    local: () => open(generation === "newer" ? "state.local.db" : "state.db"),
    writeJson(file, content) {
      const target = path.join(dir, file);
      const draft = path.join(path.dirname(target), `.${path.basename(target)}.tmp`);
      mkdirSync(path.dirname(target), { recursive: true });
      writeFileSync(draft, `${JSON.stringify(content, null, 2)}\n`);
      renameSync(draft, target);
    },
    readJson(file): unknown {
      try {
        return JSON.parse(readFileSync(path.join(dir, file), "utf8"));
      } catch {
        return null;
      }
    },
    commit: () => opened.forEach((transaction) => transaction.commit()),
    close: () => opened.forEach((transaction) => transaction.close()),
  };
}

export function createTables(folder: Folder): void {
  mkdirSync(folder.dir, { recursive: true });
  folder.state().exec(stateSchema(folder.generation));
  folder.local().exec(localSchema(folder.generation));
  folder.state().insert("schema_version", { version: SCHEMA_VERSION[folder.generation] });
}

/** Relative to an agent's folder. */
export function sessionFile(session: string, filename: string): string {
  return path.join("transport", "sessions", session, filename);
}
