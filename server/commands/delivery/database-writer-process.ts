import { type ChildProcess, fork } from "node:child_process";
import type { DatabaseWrite } from "@/server/journal/delivery";
import type { DatabaseWriter, WriteResult } from "./database-write";

const TIMEOUT_MS = 30_000;
/** The process ends after this long with nothing to write. */
const IDLE_MS = 60_000;

export interface WriteRequest {
  id: number;
  database: string;
  write: DatabaseWrite;
}

/**
 * Writes to agents' databases from a child process. A process loses all its locks on a file when it
 * closes any descriptor of that file. The parent copies these databases, so a write of its own
 * could lose its lock midway.
 */
export function databaseWriterProcess(script: URL): DatabaseWriter {
  const waiting = new Map<number, (result: WriteResult) => void>();
  let child: ChildProcess | null = null;
  let idle: NodeJS.Timeout | undefined;
  let lastId = 0;

  function end(ended: ChildProcess): void {
    if (child !== ended) return;
    child = null;
    ended.kill("SIGKILL");
    for (const settle of waiting.values()) settle({ error: "the writing process failed" });
  }

  function start(): ChildProcess {
    const started = fork(script, { execArgv: [], stdio: ["ignore", "ignore", "inherit", "ipc"] });
    started.on("message", ([id, result]: [number, WriteResult]) => waiting.get(id)?.(result));
    started.on("error", () => end(started)).on("exit", () => end(started));
    // Do not keep the parent alive for an idle child. A pending write's timeout keeps it alive.
    started.unref();
    started.channel?.unref();
    return started;
  }

  return async (database, write) => {
    clearTimeout(idle);
    child ??= start();
    const writer = child;
    const request: WriteRequest = { id: ++lastId, database, write };
    const timeout = setTimeout(end, TIMEOUT_MS, writer);
    const result = await new Promise<WriteResult>((settle) => {
      waiting.set(request.id, settle);
      writer.send(request);
    });
    clearTimeout(timeout);
    waiting.delete(request.id);
    if (waiting.size === 0) idle = setTimeout(end, IDLE_MS, writer).unref();
    if ("error" in result) throw new Error(result.error);
    return result.outcome;
  };
}
