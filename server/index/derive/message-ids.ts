import { canonicalName, UNKNOWN } from "@/lib/agents/names";
import { idOf, messageIdOf } from "@/server/index/id";
import type { Envelope } from "@/server/sources/batch";
import { isAddressed, isSameFile } from "./clusters";
import type { Copy } from "./copies";
import { type Derivation, distinct } from "./derivation";

/** `idsBeforeMerging` makes ids for this many copies in a group at most. */
const MOST_PLACES = 10;
const NO_ALIASES = new Map<string, string>();

/**
 * Returns a copy's id, made only from fields that no setting and no edit of its text can change.
 */
export function nameOf({ session, filename, fromAsWritten, turn }: Envelope): string {
  const sender = canonicalName(fromAsWritten ?? UNKNOWN, NO_ALIASES);
  return messageIdOf("message", session.normalize(), filename.normalize(), sender, turn);
}

/** Equal for copies of one message. Release 0.1.0 gave this as the message's id. */
export function copyContentKeyOf(
  { session, fromAsWritten, turn, at, subject }: Envelope,
  aliases: Derivation["aliases"],
): string {
  const sender = canonicalName(fromAsWritten ?? UNKNOWN, aliases);
  return idOf(session.normalize(), sender, turn, at, subject);
}

/**
 * Returns every id that opens a message. The first is the one shown, and the second is its content
 * key. The rest are the ids it would have if only one of its files or rows had been read. `place`
 * counts the earlier messages with the same content key.
 */
export function idsOf(derivation: Derivation, copies: [Copy, ...Copy[]], place: number): string[] {
  const { aliases } = derivation;
  const [{ envelope: best }] = copies;
  const shared = copyContentKeyOf(best, aliases);
  const envelopes = copies.flatMap(({ file, rows }) => [
    ...(file ? [file.fact.file] : []),
    ...rows.map(({ fact }) => fact.envelope),
  ]);
  const [shown = "", ...names] = copies.flatMap((copy) => namesOfCopy(derivation, copy, copies));
  const keys = envelopes.flatMap((each) => [
    copyContentKeyOf(each, aliases),
    copyContentKeyOf(each, NO_ALIASES),
  ]);
  return distinct([
    shown,
    place === 0 ? shared : idOf(shared, best.filename, place),
    ...names,
    ...envelopes.map(nameOf).filter((name) => !copies.some((copy) => copy.name === name)),
    ...(place === 0 ? keys : []),
  ]);
}

/**
 * Copies in different folders can share a name and still be different messages, as when only one
 * has a subject. The message that holds the first such copy gets the name as its id, and the others
 * get a variant of it.
 */
function namesOfCopy({ sql }: Derivation, { name, location }: Copy, copies: Copy[]): string[] {
  const namesakes = sql.all<{ location: string; owner: string }>(
    "SELECT location, owner FROM copies WHERE name = ? ORDER BY owner, location",
    name,
  );
  if (namesakes.length < 2) return [name];
  const { owner = "" } = namesakes.find((each) => each.location === location) ?? {};
  const place = namesakes
    .filter((each) => each.owner === owner)
    .findIndex((each) => each.location === location);
  const variant = messageIdOf(name, owner, place);
  return copies.some((copy) => copy.location === namesakes[0]?.location)
    ? [name, variant]
    : [variant];
}

/**
 * Release 0.1.0 showed identical files of one folder as separate messages, and made their ids from
 * their places in the group. This returns each id that one of a message's copies could have had.
 */
export function idsBeforeMerging({ aliases }: Derivation, copies: Copy[], group: Copy[]): string[] {
  const isRepeat = (copy: Copy): boolean =>
    group.some(
      (other) =>
        other !== copy &&
        other.root === copy.root &&
        !isAddressed(copy) &&
        !isAddressed(other) &&
        isSameFile(copy, other),
    );
  if (!group.some(isRepeat)) return [];
  const places = [...group.keys()].slice(1, MOST_PLACES);
  return copies.flatMap(({ envelope }) =>
    places.map((place) => idOf(copyContentKeyOf(envelope, aliases), envelope.filename, place)),
  );
}

/** Returns the same as `idsOf`, with no query, for a row that has no file and no other copy. */
export function idsOfLoneRow(copy: Copy, aliases: Derivation["aliases"]): string[] {
  const ids = [copy.name, copy.fingerprint.slice(copy.fingerprint.indexOf(" ") + 1)];
  return aliases.size > 0 ? distinct([...ids, copyContentKeyOf(copy.envelope, NO_ALIASES)]) : ids;
}
