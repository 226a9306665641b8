import { type Journal, storedSecret } from "./journal";

const MARK = "mirror";

/**
 * Marks a replica's journal as a mirror of the cluster's, so that nothing appends to it without
 * NATS. Such an entry would fork the chain.
 */
export function markAsMirror(journal: Journal): void {
  journal.secret(MARK, () => new Date().toISOString());
}

export function unmarkAsMirror({ sql }: Journal): void {
  sql.run("DELETE FROM secrets WHERE name = ?", MARK);
}

export function assertNotMirror({ sql }: Journal): void {
  if (storedSecret(sql, MARK) === undefined) return;
  throw new Error(
    "This data directory is a replica's, so give its --nats too. " +
      "To leave the cluster, restore a `compositor backup` of it.",
  );
}
