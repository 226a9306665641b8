import { join } from "node:path";
import type { Delivery } from "@/server/journal/delivery";
import { removeSignalFile, writeSignalFile } from "@/server/platform/safe-files";
import { readPauseFile } from "@/server/sources/run-dir";
import type { DatabaseWriter } from "./database-write";
import { writeOperatorMessage, type MessageSigner } from "./operator-message";

/** A delivery that is made on the agent's own machine, by the server or by the collector there. */
export type LocalDelivery = Exclude<Delivery, { type: "webhook" }>;

export async function deliverLocally(
  delivery: LocalDelivery,
  signer: MessageSigner,
  databaseWriter: DatabaseWriter,
): Promise<string> {
  switch (delivery.type) {
    case "letter":
      return writeOperatorMessage(delivery, signer, databaseWriter);
    case "write":
      return databaseWriter(delivery.database, delivery.write);
    case "pause":
      return setPause(delivery);
  }
}

/**
 * Whether a pause file is gone or still belongs to the lease that ends at `until`. A file that
 * someone has since made by hand must not be removed.
 */
export function isLeased(file: string, until: string | null): boolean {
  const { modified, note } = readPauseFile(file);
  return modified === null || note.text("until") === until;
}

function setPause(delivery: Extract<LocalDelivery, { type: "pause" }>): string {
  const { runDir, content, lease } = delivery;
  const filenames = delivery.filenames.filter(
    (name) => lease === undefined || isLeased(join(runDir, name), lease),
  );
  if (filenames.length === 0) return "left alone a pause that was made by hand";
  for (const name of filenames) {
    if (content === null) removeSignalFile(runDir, name);
    else writeSignalFile(runDir, name, content);
  }
  return `${content === null ? "removed" : "created"} ${filenames.join(", ")}`;
}
