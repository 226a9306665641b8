import { causeOf } from "@/server/platform/errors";
import type { WriteResult } from "./database-write";
import type { WriteRequest } from "./database-writer-process";
import { writeQueue } from "./write-queue";

const writeSoon = writeQueue();

// Ignore Ctrl+C, which reaches the whole process group, so that the parent can finish its writes.
process.on("SIGINT", () => undefined);

process.on("message", ({ id, database, write }: WriteRequest) => {
  const answer = (result: WriteResult): unknown =>
    process.connected && process.send?.([id, result]);
  writeSoon(database, write).then(
    (outcome) => answer({ outcome }),
    (error: unknown) => answer({ error: causeOf(error) }),
  );
});
