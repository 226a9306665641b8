import { z } from "zod";
import type { ChainVerification } from "@/lib/api/audit";
import { causeInLine, parseJson } from "@/server/platform/json-file";
import { ChainLink, GENESIS, verifyChain } from "./chain";
import { checkSignature, type Signer, withSignature } from "./signature";

/** The signed last line of an audit file, with the number of entries and the last one's hash. */
const Seal = z.object({ entries: z.number(), head: z.string() });

/**
 * Writes the audit log as NDJSON. The last line signs the last hash, so that a truncated file can
 * be detected.
 */
export function* auditLines(links: Iterable<ChainLink>, signer: Signer): Generator<string> {
  let last: ChainLink | undefined;
  for (last of links) yield `${JSON.stringify(last)}\n`;
  const { seq: entries, hash: head } = last ?? GENESIS;
  yield `${JSON.stringify(withSignature({ entries, head }, signer))}\n`;
}

export function verifyAuditFile(text: string, publicKey: string): ChainVerification {
  const parsed = text.split(/\r\n?|\n/).flatMap((line, place) => {
    try {
      return line.trim() === "" ? [] : [parseJson(line)];
    } catch (error) {
      const cause = causeInLine(error);
      throw new Error(`line ${place + 1} is not an audit entry, since ${cause}`, { cause: error });
    }
  });
  const links = parsed.flatMap(({ value }) => ChainLink.safeParse(value).data ?? []);
  const chain = verifyChain(links);
  const ending = parsed.at(-1);
  const seal = Seal.safeParse(ending?.value).data;

  let fault = chain.fault;
  if (!ending || !seal) fault ??= "Its last line, the seal, is missing.";
  else if (links.length !== parsed.length - 1) fault ??= "It has a line that is not an entry.";
  else if (seal.head !== chain.head)
    fault ??= `It was sealed with ${seal.entries} entries, and its last entry is not the last of those.`;
  else if (checkSignature(ending, publicKey) !== "valid")
    fault ??= "Its seal was not signed with this key.";
  return { ...chain, intact: fault === null, fault };
}
