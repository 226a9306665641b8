import { z } from "zod";
import { Caller, KeyBody, KeyInfo, Person, SignInBody } from "@/lib/api/access";
import { ChainVerification } from "@/lib/api/audit";
import { ROW_FORMATS } from "@/lib/api/row-formats";
import { itemsOf, type Routes } from "./route";

export const ACCESS_ROUTES = {
  "GET session": { summary: "Who is asking", answer: Caller },
  "POST session": {
    summary: "Sign a browser in",
    access: "anyone",
    body: SignInBody,
    answer: null,
  },
  "DELETE session": { summary: "Sign a browser out", access: "anyone", answer: null },
  "GET keys": { summary: "The named keys", access: "operator", answer: itemsOf(KeyInfo) },
  "POST keys": {
    summary: "Make a key",
    access: "operator",
    body: KeyBody,
    status: 201,
    answer: KeyBody.extend({ key: z.string() }),
  },
  "DELETE keys/{name}": { summary: "Revoke a key", access: "operator", answer: null },
  "GET people": {
    summary: "Who is signed in through the identity provider",
    access: "operator",
    answer: itemsOf(Person),
  },
  "DELETE people/{name}": { summary: "End a person's sessions", access: "operator", answer: null },
  "GET public-key": {
    summary: "The key that signs verdicts",
    answer: z.object({ algorithm: z.literal("ed25519"), keyId: z.string(), publicKey: z.string() }),
  },
  "GET audit/verification": {
    summary: "Check the audit chain",
    access: "private",
    answer: ChainVerification,
  },
  "GET audit/chain": {
    summary: "Download the audit chain",
    access: "private",
    answer: { media: [ROW_FORMATS.ndjson] },
  },
} satisfies Routes;
