import {
  createHash,
  createPrivateKey,
  createPublicKey,
  generateKeyPairSync,
  type KeyObject,
  sign,
  verify,
} from "node:crypto";
import type { Message } from "@/lib/model/kinds/messages";
import { canonicalJson } from "@/server/platform/content-id";
import { fieldsOf } from "@/server/platform/fields";
import type { JsonFile } from "@/server/platform/json-file";
import type { Journal } from "./journal";

export interface Signer {
  /** In PEM format. */
  publicKey: string;
  keyId: string;
  /** The Ed25519 signature of a text, in base64. */
  sign: (text: string) => string;
}

export const SIGNING_KEY_NAME = "signing-key";

export function newSigningKey(): string {
  const { privateKey } = generateKeyPairSync("ed25519");
  return privateKey.export({ type: "pkcs8", format: "pem" }).toString();
}

/** Returns a short id for a public key. Throws unless the key is Ed25519. */
export function keyIdOf(publicKey: string): string {
  const key = createPublicKey(publicKey);
  if (key.asymmetricKeyType !== "ed25519") throw new Error("it is not an Ed25519 key");
  const der = key.export({ type: "spki", format: "der" });
  return createHash("sha256").update(der).digest("hex").slice(0, 16);
}

/** Returns the public half of a private key, in PEM format. */
export function publicKeyOf(privateKey: KeyObject | string): string {
  return createPublicKey(privateKey).export({ type: "spki", format: "pem" }).toString();
}

/** The key is made on first use and kept in the journal, so that a backup has it. */
export function signerOf(journal: Journal): Signer {
  const privateKey = createPrivateKey(journal.secret(SIGNING_KEY_NAME, newSigningKey));
  const publicKey = publicKeyOf(privateKey);
  return {
    publicKey,
    keyId: keyIdOf(publicKey),
    sign: (text) => sign(null, Buffer.from(text), privateKey).toString("base64"),
  };
}

/**
 * The text that a signature covers. Agents' tools may add a content id or reformat the file, and
 * neither must break the signature.
 */
function signedPart(text: string): string {
  return canonicalJson(text, "signature", "message_cid");
}

export function withSignature<T extends object>(
  content: T,
  signer: Signer,
): T & { signature: object } {
  const value = signer.sign(signedPart(JSON.stringify(content)));
  return { ...content, signature: { algorithm: "ed25519", key_id: signer.keyId, value } };
}

export function checkSignature(
  { text, value }: JsonFile,
  publicKey: string,
): NonNullable<Message["signature"]> {
  const signature = fieldsOf(value, "utc").text("signature.value");
  if (signature === null) return "unsigned";
  const covered = Buffer.from(signedPart(text));
  return verify(null, covered, publicKey, Buffer.from(signature, "base64")) ? "valid" : "invalid";
}
