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
  /** A file that is no message by itself, but has the name of the row. */
  attachment: FactWithPart<FactOf<"message-file">> | undefined;
  rows: FactWithPart<FactOf<"message-row">>[];
  claimRows: FactWithPart<FactOf<"claim-row">>[];
  flagRows: FactWithPart<FactOf<"flag-row">>[];
  /** Claim rows that have lost their message's row, and whose text is in this copy's file. */
  strayClaims?: StrayClaim[];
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

/** Loads the copy at a location. Flag rows have other group keys, so the caller must add them. */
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
    flagRows: factsOfType("flag-row", facts),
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
  const old = sql.get<{ source: string; has_row: number }>(
    "SELECT source, has_row FROM copies WHERE location = ?",
    location,
  );
  const mentioned = old
    ? sql.all<{ flag: string }>("SELECT flag FROM mentions WHERE location = ?", location)
    : [];
  const flags = mentioned.map(({ flag }) => flag);
  if (old)
    for (const table of ["copies", "mentions"])
      sql.run(`DELETE FROM ${table} WHERE location = ?`, location);
  const source = copy ? flagSource(copy.root, copy.envelope.filename) : old?.source;
  const hasRow = copy ? Number(copy.rows.length > 0) : undefined;
  if (source === undefined) return flags;
  if (copy) {
    const session = copy.envelope.session.normalize();
    sql.run(
      "INSERT INTO copies VALUES (?, ?, ?, ?, ?, ?, ?)",
      location,
      source,
      hasRow,
      session,
      copy.fingerprint,
      copy.name,
      copy.owner,
    );
    const { flags: raised = [], claims = [] } = copy.file?.fact.file ?? {};
    const groupKeys = [
      ...raised.map((text) => flagGroupKey(source, text)),
      ...claims.flatMap(({ text }) => (text === null ? [] : strayClaimGroupKey(text))),
    ];
    for (const groupKey of groupKeys) {
      flags.push(groupKey);
      sql.run("INSERT OR IGNORE INTO mentions VALUES (?, ?)", groupKey, location);
    }
  }

  // A flag is matched by filename alone only when one copy has that name. With three or more rows,
  // this change cannot affect that.
  const fewRows = !sql.get(
    "SELECT 1 FROM copies WHERE source = ? AND has_row LIMIT 1 OFFSET 2",
    source,
  );
  return old?.has_row !== hasRow && fewRows ? flags.concat(groupKeysStarting(sql, source)) : flags;
}
