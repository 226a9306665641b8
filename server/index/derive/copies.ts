import { type Aliases, canonicalName, UNKNOWN } from "@/lib/agents/names";
import {
  type FactOf,
  factsAt,
  factsOfType,
  type FactWithPart,
  groupKeysStarting,
} from "@/server/index/facts";
import { flagGroupKey, flagSource, strayClaimGroupKey } from "@/server/index/group-key";
import type { Sql } from "@/server/platform/sql";
import type { Envelope } from "@/server/sources/batch";
import type { Derivation } from "./derivation";
import { copyContentKeyOf, nameOf } from "./message-ids";
import type { StrayClaim } from "./stray-claims";

/** A message as one folder has it: a file, a row, or both, under one session and filename. */
export interface Copy {
  location: string;
  root: string;
  /** Whether the copy is in its sender's own folder. */
  own: boolean;
  /** Taken from the file if there is one, since rows are made from files and lose detail. */
  envelope: Envelope;
  file: FactWithPart<FactOf<"message-file">> | undefined;
  /** A file with the row's filename that names no sender, and so gives only the body. */
  attachment: FactWithPart<FactOf<"message-file">> | undefined;
  rows: FactWithPart<FactOf<"message-row">>[];
  claimRows: FactWithPart<FactOf<"claim-row">>[];
  flagRows: FactWithPart<FactOf<"flag-row">>[];
  /** Claim rows that have lost their message's row, and whose text is in this copy's file. */
  strayClaims: StrayClaim[];
  owner: string;
  /**
   * See `nameOf`. Taken from the row if there is one, since rows often arrive before their files.
   */
  name: string;
  /**
   * The message's hour, then its content key. The hour keeps messages of one time stored together.
   */
  fingerprint: string;
}

/** Loads the copy at a location. The caller must add its flag rows and stray claims. */
export function loadCopy({ sql, aliases }: Derivation, location: string): Copy | null {
  return copyOf(location, factsAt(sql, location), aliases);
}

export function copyOf(location: string, facts: FactWithPart[], aliases: Aliases): Copy | null {
  const [found] = factsOfType("message-file", facts);
  const [file, attachment] = found?.fact.file.isAttachment ? [undefined, found] : [found];
  const rows = factsOfType("message-row", facts);
  const envelope = file?.fact.file ?? rows[0]?.fact.envelope;
  const root = facts[0]?.part.root;
  if (!envelope || root === undefined) return null;

  const owner = facts[0]?.part.owner ?? "";
  const own =
    canonicalName(owner, aliases) === canonicalName(envelope.fromAsWritten ?? UNKNOWN, aliases);
  return {
    location,
    root,
    own,
    envelope,
    file,
    attachment,
    rows,
    claimRows: factsOfType("claim-row", facts),
    flagRows: [],
    strayClaims: [],
    owner,
    name: nameOf(rows[0]?.fact.envelope ?? envelope),
    fingerprint: `${envelope.at?.slice(2, 13) ?? ""} ${copyContentKeyOf(envelope, aliases)}`,
  };
}

/**
 * Updates the `copies` and `mentions` tables for one location. Returns the group keys of the flags
 * and stray claims that may now belong to a different message.
 */
export function placeCopy(sql: Sql, location: string, copy: Copy | null): string[] {
  const old = removeCopy(sql, location);
  const now = copy && addCopy(sql, copy);
  const source = (now ?? old)?.source;
  if (source === undefined) return [];
  const mentioned = [...(old?.mentions ?? []), ...(now?.mentions ?? [])];
  if (old?.hasRow === now?.hasRow) return mentioned;

  // A flag is matched by filename alone only when one copy has that name. If three or more rows
  // have it now, the name was ambiguous before this change too, so those flags stay as they are.
  const thirdRow = "SELECT 1 FROM copies WHERE source = ? AND has_row LIMIT 1 OFFSET 2";
  return sql.get(thirdRow, source) ? mentioned : [...mentioned, ...groupKeysStarting(sql, source)];
}

/** What decides which flag rows and stray claims belong to a copy. */
interface Placement {
  /** See `flagSource`. */
  source: string;
  hasRow: boolean;
  /** The group keys of the flags and claims that the copy's file states. */
  mentions: string[];
}

function removeCopy(sql: Sql, location: string): Placement | null {
  const old = sql.get<{ id: number; source: string; hasRow: number }>(
    "SELECT id, source, has_row hasRow FROM copies WHERE location = ?",
    location,
  );
  if (!old) return null;
  sql.run("DELETE FROM copies WHERE id = ?", old.id);
  const mentions = sql
    .rows<[string]>("DELETE FROM mentions WHERE copy = ? RETURNING group_key", old.id)
    .flat();
  return { source: old.source, hasRow: old.hasRow === 1, mentions };
}

function addCopy(sql: Sql, copy: Copy): Placement {
  const { location, root, envelope, file, rows, fingerprint, name, owner } = copy;
  const source = flagSource(root, envelope.filename);
  const hasRow = rows.length > 0;
  const id = sql.run(
    `INSERT INTO copies (location, source, has_row, session, fingerprint, name, owner)
     VALUES (?, ?, ?, ?, ?, ?, ?)`,
    [location, source, Number(hasRow), envelope.session.normalize(), fingerprint, name, owner],
  );
  const { flags = [], claims = [] } = file?.fact.file ?? {};
  const mentions = [
    ...flags.map((text) => flagGroupKey(source, text)),
    ...claims.flatMap(({ text }) => (text === null ? [] : strayClaimGroupKey(text))),
  ];
  for (const groupKey of mentions)
    sql.run("INSERT OR IGNORE INTO mentions VALUES (?, ?)", groupKey, id);
  return { source, hasRow, mentions };
}
