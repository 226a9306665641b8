import { type Journal, keptSecret } from "./journal";

const MARK = "mirror";

/** A replica's journal mirrors the cluster's. An entry added to it alone would fork the chain. */
export function markAsMirror(journal: Journal): void {
  journal.secret(MARK, () => new Date().toISOString());
}

export function unmarkAsMirror({ sql }: Journal): void {
  sql.run("DELETE FROM secrets WHERE name = ?", MARK);
}

export function assertNotMirror({ sql }: Journal): void {
  if (keptSecret(sql, MARK) === undefined) return;
  throw new Error(
    "This data directory is a replica's, so give its --nats too. " +
      "To leave the cluster, restore a `compositor backup` of it.",
  );
}
