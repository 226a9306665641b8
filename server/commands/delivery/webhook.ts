import { createHash, createHmac } from "node:crypto";
import type { Signer } from "@/server/journal/signature";
import { innerCauseOf } from "@/server/platform/errors";

const TIMEOUT_MS = 10_000;
const LONGEST_WAIT_SECONDS = 600;
const SECRET_PREFIX = "whsec_";
const BASE64 = /^[A-Za-z0-9+/]{2,}={0,2}$/;

/**
 * The wait that each address last asked for with `Retry-After`. Until it ends, a try fails with the
 * same error, and posts nothing. Slack may turn off a webhook that goes on posting.
 */
const waits = new Map<string, { endsAt: number; error: Error }>();

export interface Webhook {
  url: string;
  shape: "json" | "slack";
}

export interface Webhooks {
  targets: Webhook[];
  /** Adds an HMAC beside the Ed25519 signature. */
  secret: string | null;
  /** The address at which people reach this server, once it is known. Alerts link to it. */
  origin?: () => string | null;
}

/** The digest that stands for a webhook in the journal, since its address can be a secret. */
export function targetOf({ url, shape }: Webhook): string {
  return createHash("sha256").update(`${shape} ${url}`).digest("hex").slice(0, 16);
}

/**
 * Returns each HMAC key that a receiver might derive from the secret. Standard Webhooks libraries
 * decode it as base64, with or without its prefix. Other receivers use an unprefixed secret as
 * plain text.
 */
function keysOf(secret: string): (string | Buffer)[] {
  const trimmed = secret.trim();
  if (trimmed.startsWith(SECRET_PREFIX))
    return [Buffer.from(trimmed.slice(SECRET_PREFIX.length), "base64")];
  return BASE64.test(trimmed) ? [secret, Buffer.from(trimmed, "base64")] : [secret];
}

/** Posts with the headers of the Standard Webhooks convention. `id` is the same on every try. */
export async function postWebhook(
  url: string,
  id: string,
  body: string,
  signer: Signer,
  secret: string | null,
): Promise<string> {
  // `fetch` refuses such an address too, but its error quotes the password.
  const { username, password } = new URL(url);
  if (username || password) throw new Error("Its address holds a login, which cannot be sent");
  const wait = waits.get(url);
  if (wait && performance.now() < wait.endsAt) throw wait.error;
  const timestamp = String(Math.floor(Date.now() / 1000));
  const signed = `${id}.${timestamp}.${body}`;
  const signatures = [`v1a,${signer.sign(signed)}`];
  for (const key of secret === null ? [] : keysOf(secret))
    signatures.push(`v1,${createHmac("sha256", key).update(signed).digest("base64")}`);
  const response = await fetch(url, {
    method: "POST",
    headers: {
      "content-type": "application/json",
      "webhook-id": id,
      "webhook-timestamp": timestamp,
      "webhook-signature": signatures.join(" "),
    },
    body,
    // Only the address that the operator gave is ever contacted.
    redirect: "manual",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch((error: unknown) => {
    throw new Error(`It cannot be reached: ${innerCauseOf(error)}`);
  });
  await response.body?.cancel();
  if (response.ok) return `it answered ${response.status}`;
  const error = new Error(`It answered ${response.status}`);
  const seconds = Math.min(Number(response.headers.get("retry-after")), LONGEST_WAIT_SECONDS);
  if (seconds > 0) waits.set(url, { endsAt: performance.now() + seconds * 1000, error });
  throw error;
}
