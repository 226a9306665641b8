import { basename, dirname, isAbsolute, join } from "node:path";
import { hostOf, pathOf } from "@/lib/agents/place";
import { type OrderAnswer, Order } from "@/server/cluster/nats/orders";
import { unseal } from "@/server/cluster/nats/signed";
import type { DatabaseWriter } from "@/server/commands/delivery/database-write";
import { laneOf, destinationOf } from "@/server/commands/delivery/lanes";
import { type LocalDelivery, deliverLocally } from "@/server/commands/delivery/local";
import { hasContent } from "@/server/commands/delivery/operator-message";
import { StaleDeliveryError } from "@/server/commands/delivery/staleness";
import { causeOf } from "@/server/platform/errors";
import { sqlOn } from "@/server/platform/sql";
import { openSqlite } from "@/server/platform/sqlite";
import type { Site } from "@/server/sources/batch";
import { DATABASES } from "@/server/sources/discover";
import { isPauseFileName } from "@/server/sources/run-dir";

export interface OrderContext {
  host: string;
  runDir: string;
  readOnly: boolean;
  publicKey: string;
  sites: () => Site[];
  databaseWriter: DatabaseWriter;
}

export interface OrderHandler {
  handle: (sealed: string) => Promise<OrderAnswer>;
  /** Resolves once the orders under way are done. */
  close: () => Promise<void>;
}

/**
 * Turns an order into a local delivery. Even a signed order may touch only the agents that this
 * collector watches and its own run directory.
 */
function localDeliveryOf(
  { delivery }: Order,
  { host, runDir, sites }: OrderContext,
): LocalDelivery {
  if (delivery.type === "webhook" || hostOf(destinationOf(delivery)) !== host)
    throw new Error("it is not meant for this host");

  function watched(folder: string, database?: string): string {
    const isIt = (site: Site): boolean =>
      site.owner !== null &&
      site.folder === folder &&
      (database === undefined || site.root === database || DATABASES.includes(basename(database)));
    if (isAbsolute(folder) && sites().some(isIt)) return database ?? folder;
    throw new Error(`its collector does not watch ${database ?? folder}`);
  }
  const database = (place: string): string => watched(dirname(pathOf(place)), pathOf(place));

  switch (delivery.type) {
    case "letter":
      return {
        ...delivery,
        runDir,
        folder: watched(pathOf(delivery.folder)),
        database: delivery.database && database(delivery.database),
      };
    case "write":
      return { ...delivery, database: database(delivery.database) };
    case "pause": {
      const isPause = (name: string): boolean => isPauseFileName(name) && name === basename(name);
      if (!delivery.filenames.every(isPause)) throw new Error("it names no pause file");
      return { ...delivery, runDir };
    }
  }
}

/**
 * Carries out each signed order once. Several replicas may send the same order, and an attacker may
 * replay one. So finished orders are kept in `file`, apart from the fact store, which is
 * disposable.
 */
export function openOrderHandler(file: string, context: OrderContext): OrderHandler {
  const db = openSqlite(file);
  db.exec(`
    CREATE TABLE IF NOT EXISTS orders (
      id TEXT, at TEXT, seq INTEGER NOT NULL, lane TEXT NOT NULL, outcome TEXT, PRIMARY KEY (id, at)
    );
    CREATE INDEX IF NOT EXISTS orders_by_lane ON orders (lane, seq);`);
  const sql = sqlOn(db);
  const lanes = new Map<string, Promise<unknown>>();

  async function carryOut(order: Order, lane: string): Promise<string> {
    const { id, at, seq, expiresAt } = order;
    const begun = sql.get<{ outcome: string | null }>(
      "SELECT outcome FROM orders WHERE id = ? AND at = ?",
      [id, at],
    );
    if (begun?.outcome) return begun.outcome;
    if (context.readOnly) throw new Error("its collector was started with --read-only");
    if (expiresAt !== null && expiresAt < Date.now())
      throw new StaleDeliveryError("it expired on its way");
    // Compare both number and time, since a journal restored from a backup reuses its numbers.
    if (sql.get("SELECT 1 FROM orders WHERE lane = ? AND seq > ? AND at > ?", lane, seq, at))
      throw new StaleDeliveryError("a later command replaced it");

    const local = localDeliveryOf(order, context);
    const read = !begun && local.type === "letter" && local.answers;
    if (read && !hasContent(join(local.folder, read.path), read.cid))
      throw new StaleDeliveryError("the request changed before the verdict reached its host");

    sql.run("INSERT OR IGNORE INTO orders VALUES (?, ?, ?, ?, NULL)", id, at, seq, lane);
    const signed = local.type === "letter" ? local.message : null;
    const signer = {
      publicKey: context.publicKey,
      sign: <T>(message: T) => signed ?? message,
    };
    const outcome = await deliverLocally(local, signer, context.databaseWriter);
    sql.run("UPDATE orders SET outcome = ? WHERE id = ? AND at = ?", outcome, id, at);
    return outcome;
  }

  return {
    handle(sealed) {
      const order = unseal(context.publicKey, "order", sealed, Order);
      if (!order) {
        const note = "it is not signed with the key that this collector trusts";
        return Promise.resolve({ result: "failed", note });
      }
      const lane = laneOf(order.id, order.delivery);
      const answer = Promise.resolve(lanes.get(lane))
        .then(() => carryOut(order, lane))
        .then(
          (note): OrderAnswer => ({ result: "done", note }),
          (error: unknown): OrderAnswer => ({
            result: error instanceof StaleDeliveryError ? "stale" : "failed",
            note: causeOf(error),
          }),
        )
        .finally(() => lanes.get(lane) === answer && lanes.delete(lane));
      lanes.set(lane, answer);
      return answer;
    },
    close: () => Promise.all(lanes.values()).then(sql.close),
  };
}
