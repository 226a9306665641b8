import { join } from "node:path";
import type { FlagOrClaim } from "@/lib/api/triage";
import { flagSource } from "@/server/index/group-key";
import { stored } from "@/server/platform/sql";
import type { Reader } from "@/server/queries/reader";

export interface RowPlace {
  database: string;
  /** The filenames that the record's message has in that database. */
  filenames: string[];
}

const MESSAGE = "SELECT filenames, _group fingerprint FROM messages WHERE id = ?";
const COPY = "SELECT 1 FROM copies WHERE fingerprint = ? AND source IN (?, ?)";

/** Where the rows of a flag or a claim are. One that is only in a file has none. */
export function rowPlacesOf(reader: Reader, record: FlagOrClaim): RowPlace[] {
  const message = reader.get<{ filenames: string; fingerprint: string }>(MESSAGE, record.messageId);
  const ofCopies = stored<string[]>(message?.filenames ?? "[]");
  const names = [
    ...new Set(record.kind === "flags" ? [...ofCopies, record.source ?? ""] : ofCopies),
  ];
  return record.origins
    .filter(({ table }) => table !== null)
    .map(({ folder, path }) => {
      const database = join(folder, path);
      // Each folder numbers its own files, so the name of a peer's copy can be another message's
      // here. A copy's root is its folder, or a database that was given alone.
      const isHere = (name: string): boolean =>
        reader.value(
          COPY,
          message?.fingerprint,
          flagSource(folder, name),
          flagSource(database, name),
        ) === 1;
      return { database, filenames: ofCopies.length > 1 ? names.filter(isHere) : names };
    });
}
