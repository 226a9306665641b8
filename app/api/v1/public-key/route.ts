import { reading } from "@/server/api/http/route";

export const GET = reading(({ engine: { signer } }) => ({
  algorithm: "ed25519",
  keyId: signer.keyId,
  publicKey: signer.publicKey,
}));
