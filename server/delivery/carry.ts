import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Delivery } from "@/server/journal/delivery";
import type { Tracked } from "@/server/journal/outbox";
import type { Signer } from "@/server/journal/signature";
import type { Scribe } from "./database-write";
import { deliverLetter } from "./letter";
import { putSignal } from "./safe-files";
import { postWebhook, targetOf, type Webhooks } from "./webhook";

/** Makes one try at a delivery. Resolves to what was done, or rejects with why it was not. */
export type Carry = (tracked: Tracked) => Promise<string>;

export function carrier(signer: Signer, scribe: Scribe, webhooks: Webhooks): Carry {
  return async ({ id, delivery }) => {
    switch (delivery.type) {
      case "letter":
        return deliverLetter(delivery, signer, scribe);
      case "write":
        return scribe(delivery.database, delivery.write);
      case "pause":
        return setPause(delivery);
      case "webhook": {
        const webhook = webhooks.targets.find((each) => targetOf(each) === delivery.target);
        if (!webhook) throw new Error("This webhook is no longer in the settings");
        return postWebhook(
          webhook.url,
          `${signer.keyId}-${id.replace(".", "-")}`,
          delivery.body,
          signer,
          webhooks.secret,
        );
      }
    }
  };
}

function setPause({ runDir, filenames, content }: Extract<Delivery, { type: "pause" }>): string {
  for (const name of filenames) {
    if (content === null) rmSync(join(runDir, name), { force: true });
    else putSignal(runDir, name, content);
  }
  return `${content === null ? "removed" : "created"} ${filenames.join(", ")}`;
}
