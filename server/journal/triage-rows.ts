import { createHash } from "node:crypto";
import type { DatabaseWrite, Delivery } from "./delivery";

type Write<Type> = Extract<DatabaseWrite, { type: Type }>;

/** A short hash of a flag's text, or of a claim's session and key, to keep journal entries small. */
export function rowDigest(...identity: string[]): string {
  return createHash("sha256").update(JSON.stringify(identity)).digest("hex").slice(0, 10);
}

/** Closing one flag or claim is a triage of its row for each copy of its message. */
export function asTriage(write: Write<"triage" | "flag" | "claim">): Write<"triage"> {
  if (write.type === "triage") return write;
  const [kind, filenames, digest, note] =
    write.type === "flag"
      ? (["flags", write.sources, rowDigest(write.text), null] as const)
      : (["claims", write.filenames, rowDigest(write.session, write.key), write.note] as const);
  const rows = filenames.map((filename): [string, string] => [filename, digest]);
  return { type: "triage", kind, changes: [{ done: true, at: write.at, note, rows }] };
}

/** A key for each row of a flag or a claim that a delivery writes. */
export function rowKeysOf(delivery: Delivery): string[] {
  if (delivery.type !== "write") return [];
  const { database, write } = delivery;
  if (write.type !== "triage" && write.type !== "flag" && write.type !== "claim") return [];
  return asTriage(write).changes.flatMap(({ rows }) =>
    rows.map((row) => [database, ...row].join()),
  );
}
