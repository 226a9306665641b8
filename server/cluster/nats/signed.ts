import { verify } from "node:crypto";
import type { z } from "zod";
import type { Signer } from "@/server/journal/signature";

/**
 * The purpose is signed with the text, so that a signed report cannot be passed off as an order.
 */
type Purpose = "entry" | "report" | "order";

/** Signs a value. The result is the signature in base64, a line break, and the value's JSON. */
export function seal(signer: Signer, purpose: Purpose, value: unknown): string {
  const text = JSON.stringify(value);
  return `${signer.sign(`compositor ${purpose}\n${text}`)}\n${text}`;
}

/**
 * Returns the value, or null unless it was signed by this key for this purpose and fits the schema.
 */
export function unseal<T>(
  publicKey: string,
  purpose: Purpose,
  sealed: string,
  schema: z.ZodType<T>,
): T | null {
  const [signature = "", text = ""] = sealed.split("\n", 2);
  const covered = Buffer.from(`compositor ${purpose}\n${text}`);
  if (!verify(null, covered, publicKey, Buffer.from(signature, "base64"))) return null;
  return schema.safeParse(JSON.parse(text)).data ?? null;
}
