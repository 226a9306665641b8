import { createHash } from "node:crypto";
import { z } from "zod";
import type { ChainVerification } from "@/lib/api/audit";

/**
 * A row of the journal, and a line of its export. `event` is JSON text, hashed exactly as stored.
 */
export const ChainLink = z.object({
  seq: z.number(),
  at: z.string(),
  actor: z.string(),
  event: z.string(),
  previous: z.string(),
  hash: z.string(),
});
export type ChainLink = z.infer<typeof ChainLink>;

/** Stands in for the entry before the first one. */
export const GENESIS = { seq: 0, hash: "0".repeat(64) };

function linkHashOf({ seq, at, actor, event, previous }: Omit<ChainLink, "hash">): string {
  return createHash("sha256")
    .update(JSON.stringify([seq, at, actor, event, previous]))
    .digest("hex");
}

export function linkAfter(
  last: ChainLink | undefined,
  content: Pick<ChainLink, "at" | "actor" | "event">,
): ChainLink {
  const { seq, hash } = last ?? GENESIS;
  const link = { seq: seq + 1, ...content, previous: hash };
  return { ...link, hash: linkHashOf(link) };
}

/** Why a link cannot follow the last one, or null if it can. */
export function faultOf(link: ChainLink, last: ChainLink | undefined): string | null {
  const { seq, hash } = last ?? GENESIS;
  if (link.seq !== seq + 1) return `Entry ${seq + 1} is missing.`;
  if (link.previous !== hash) return `Entry ${link.seq} does not follow from the one before it.`;
  return link.hash === linkHashOf(link)
    ? null
    : `Entry ${link.seq} was changed after it was written.`;
}

export function verifyChain(links: Iterable<ChainLink>): ChainVerification {
  let last: ChainLink | undefined;
  let fault: string | null = null;
  for (const link of links) {
    fault = faultOf(link, last);
    if (fault !== null) break;
    last = link;
  }
  const { seq, hash } = last ?? GENESIS;
  return { intact: fault === null, entries: seq, head: hash, fault };
}
