import { hostOf, isPeer, isReported } from "@/lib/agents/place";
import type { Journal } from "@/server/journal/journal";
import type { TrackedDelivery } from "@/server/journal/outbox";
import { type Signer, withSignature } from "@/server/journal/signature";
import type { PeerAddress } from "@/server/platform/settings";
import type { DatabaseWriter } from "./database-write";
import { destinationOf } from "./lanes";
import { deliverLocally } from "./local";
import { StaleDeliveryError } from "./staleness";
import { postToPeer } from "./to-peer";
import { storeAnswer } from "./to-reporter";
import { postWebhook, targetOf, type Webhooks } from "./webhook";

/** Makes one try at a delivery. Resolves to what was done, or rejects with why it was not. */
export type Deliver = (tracked: TrackedDelivery) => Promise<string>;

export interface Transports {
  journal: Journal;
  signer: Signer;
  databaseWriter: DatabaseWriter;
  webhooks: Webhooks;
  peers: PeerAddress[];
  /** How a replica reaches collectors. Null on one machine. */
  toHost: Deliver | null;
}

export function deliveryRouter(transports: Transports): Deliver {
  const { journal, signer, databaseWriter, webhooks, peers, toHost } = transports;
  const sign = <T extends object>(message: T): T => withSignature(message, signer);

  return async (tracked) => {
    const { id, delivery } = tracked;
    if (delivery.type === "webhook") {
      const webhook = webhooks.targets.find((each) => targetOf(each) === delivery.target);
      if (!webhook) throw new Error("This webhook is no longer in the settings");
      const name = `${signer.keyId}-${id.replace(".", "-")}`;
      return postWebhook(webhook.url, name, delivery.body, signer, webhooks.secret);
    }

    const place = destinationOf(delivery);
    if (delivery.type === "letter" && isReported(place))
      return storeAnswer(journal, delivery.agent, sign(delivery.message));
    if (delivery.type === "letter" && isPeer(place)) {
      const peer = peers.find(({ url }) => url === place);
      if (!peer) throw new Error("This peer is no longer in the settings");
      return postToPeer(peer, { ...delivery, message: sign(delivery.message) });
    }
    if (hostOf(place) !== null) {
      if (!toHost) throw new Error("It is for a collector, which can only be reached with --nats");
      return toHost(tracked);
    }
    if (toHost)
      throw new StaleDeliveryError("it was for one machine's own folder, before the journal moved");
    return deliverLocally(delivery, { publicKey: signer.publicKey, sign }, databaseWriter);
  };
}
