import { causeOf } from "@/server/platform/errors";
import type { WriteResult } from "./database-write";
import type { WriteRequest } from "./database-writer-process";
import { writeQueue } from "./write-queue";

const writeSoon = writeQueue();

// Ctrl+C reaches the whole process group. This process ends when its parent has finished with it.
process.on("SIGINT", () => undefined);

process.on("message", ({ id, database, write }: WriteRequest) => {
  const answer = (result: WriteResult): unknown =>
    process.connected && process.send?.([id, result]);
  writeSoon(database, write).then(
    (outcome) => answer({ outcome }),
    (error: unknown) => answer({ error: causeOf(error) }),
  );
});
