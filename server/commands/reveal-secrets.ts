import type { Kind, WholeRecord } from "@/lib/model/record";
import type { Journal } from "@/server/journal/journal";
import type { Reader } from "@/server/queries/reader";
import { wholeOf } from "@/server/queries/record";

/** A record with its secrets. Nothing is returned unless the audit log has recorded who asked. */
export async function revealSecrets(
  { journal, reader, actor }: { journal: Journal; reader: Reader; actor: string },
  kind: Kind,
  id: string,
): Promise<WholeRecord> {
  const whole = wholeOf(reader, kind, id, { reveal: true });
  await journal.append(actor, { action: "secret.revealed", kind, id });
  return whole;
}
