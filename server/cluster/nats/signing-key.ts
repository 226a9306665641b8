import { createPrivateKey } from "node:crypto";
import { storedSecret, lastLink } from "@/server/journal/journal";
import { newSigningKey, SIGNING_KEY_NAME } from "@/server/journal/signature";
import type { Sql } from "@/server/platform/sql";
import type { NatsClients } from "./connect";
import { publishIfAbsent, SIGNING_KEY, SUBJECTS } from "./streams";

export const ANOTHER_JOURNAL =
  "This data directory's journal is not the cluster's. A journal can be moved only into a " +
  "cluster that has none yet. To join this cluster as it is, choose an empty --data-dir.";

const PEM = { type: "pkcs8", format: "pem" } as const;

function decryptKey(shared: string, passphrase: string | null): string {
  const encrypted = shared.includes("ENCRYPTED");
  if (encrypted !== (passphrase !== null)) {
    const [made, remedy] = encrypted ? ["with", "Set"] : ["without", "Unset"];
    throw new Error(`This cluster was made ${made} a COMPOSITOR_CLUSTER_SECRET. ${remedy} it.`);
  }
  try {
    return createPrivateKey({ key: shared, passphrase: passphrase ?? undefined })
      .export(PEM)
      .toString();
  } catch (error) {
    throw new Error("COMPOSITOR_CLUSTER_SECRET is not this cluster's.", { cause: error });
  }
}

/** The first replica's key becomes the cluster's, and each later one puts it in its own journal. */
export async function shareSigningKey(
  bus: NatsClients,
  sql: Sql,
  passphrase: string | null,
): Promise<void> {
  const own = storedSecret(sql, SIGNING_KEY_NAME) ?? newSigningKey();
  const lock = passphrase === null ? {} : { cipher: "aes-256-cbc", passphrase };
  const offered = createPrivateKey(own).export({ ...PEM, ...lock });
  const shared = await publishIfAbsent(bus, SIGNING_KEY, SUBJECTS.signingKey, offered.toString());
  const key = decryptKey(shared, passphrase);
  if (key !== own && lastLink(sql)) throw new Error(ANOTHER_JOURNAL);
  sql.run("INSERT OR REPLACE INTO secrets VALUES (?, ?)", SIGNING_KEY_NAME, key);
}
