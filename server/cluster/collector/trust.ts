import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import type { NatsClients } from "@/server/cluster/nats/connect";
import { retryFor } from "@/server/cluster/nats/retry";
import { SUBJECTS } from "@/server/cluster/nats/streams";
import { keyIdOf } from "@/server/journal/signature";
import { causeOf } from "@/server/platform/errors";

/**
 * Returns the public key pinned in `file`. If there is none, it waits for a replica and pins its
 * key.
 */
export async function pinnedKey(bus: NatsClients, file: string): Promise<string> {
  if (existsSync(file)) {
    const pinned = readFileSync(file, "utf8");
    try {
      keyIdOf(pinned);
      return pinned;
    } catch (error) {
      throw new Error(`${file} holds no public key: ${causeOf(error)}.`, { cause: error });
    }
  }

  async function ask(): Promise<{ key: string; id: string }> {
    const key = (await bus.nats.request(SUBJECTS.publicKey)).string();
    return { key, id: keyIdOf(key) };
  }
  const { key, id } = await ask().catch(() => {
    console.warn("Waiting for a replica (`compositor serve --nats`), to learn its key.");
    return retryFor(Infinity, ask);
  });
  writeFileSync(`${file}.tmp`, key, { flush: true });
  renameSync(`${file}.tmp`, file);
  console.log(`Pinned the key ${id}. No other key's commands are obeyed.`);
  return key;
}
