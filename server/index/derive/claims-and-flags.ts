import type { Base, Origin, Tier } from "@/lib/model/base";
import type { Claim } from "@/lib/model/kinds/claims";
import type { Flag } from "@/lib/model/kinds/flags";
import type { Message } from "@/lib/model/kinds/messages";
import { strictest } from "@/lib/model/tier";
import { originsOf } from "@/server/index/facts";
import { childIdOf } from "@/server/index/id";
import type { StoredRecord } from "@/server/index/records";
import type { StatedClaim } from "@/server/sources/batch";
import type { Copy } from "./copies";
import { distinct, firstOf } from "./derivation";
import { unattributedId } from "./flag-messages";

/** One row's or file's version of a claim or a flag. */
interface Version<T> {
  name: string;
  stated: T;
  part: Origin;
  tier?: Tier;
  facets?: string[];
  earlierId?: string;
}

interface Parent {
  message: Message;
  otherIds: string[];
}

/**
 * Merges a message's claims. Rows take priority over files, since verification is recorded in rows.
 */
export function claimsOf({ message, otherIds }: Parent, copies: Copy[]): StoredRecord<Claim>[] {
  const inRows = copies.map(({ claimRows }) =>
    claimRows.map(({ part, fact }) => ({
      ...fact,
      name: fact.claim.key,
      stated: fact.claim,
      part,
    })),
  );
  const rows = inRows.flat();
  const names = new Set(rows.map(({ name }) => name));
  const byText = new Map(rows.toReversed().map((row) => [row.stated.text, row]));
  const inFiles = copies.map(({ file }) =>
    (file?.fact.file.claims ?? []).flatMap((stated) => {
      // Some indexers renumber claims, so a row with the same text counts as the same claim.
      const twin = names.has(stated.key) || stated.text === null ? null : byText.get(stated.text);
      return file ? { name: twin?.name ?? stated.key, stated, part: file.part } : [];
    }),
  );
  const strays = copies.flatMap(({ strayClaims }) => strayClaims);
  return gather([...inRows, ...inFiles]).map(([key, own]) => {
    const joined = strays.filter(({ claim }) =>
      own.some(({ stated }) => stated.text === claim.text),
    );
    const versions: Version<StatedClaim>[] = [
      ...own,
      ...joined.map(({ claim, part }) => ({ name: claim.key, stated: claim, part })),
    ];
    const stated = versions.map((version) => version.stated);
    const record: Claim = {
      kind: "claims",
      ...inherited("claims", key, message, versions),
      // A stray row can make the claim's tier stricter, but must not open a file's private claim.
      tier: strictest([strictest(own.map(({ tier }) => tier)), ...joined.map(({ tier }) => tier)]),
      caveats: distinct(stated.flatMap(({ caveats }) => caveats)),
      key: firstOf(stated, (claim) => claim.key) ?? key,
      text: firstOf(stated, ({ text }) => text),
      confidence: firstOf(stated, ({ confidence }) => confidence),
      basis: firstOf(stated, ({ basis }) => basis),
      verified: stated.some(({ verified }) => verified),
      refuted: false,
      senderSaysVerified: firstOf(stated, (claim) => claim.senderSaysVerified),
      verifiedAt: firstOf(stated, ({ verifiedAt }) => verifiedAt),
      note: firstOf(stated, ({ note }) => note),
    };
    return {
      record,
      otherIds: [
        ...otherIds.map((id) => childIdOf("claims", id, key)),
        ...joined.map(({ id }) => id),
      ],
    };
  });
}

export function flagsOf({ message, otherIds }: Parent, copies: Copy[]): StoredRecord<Flag>[] {
  type Stated = Pick<Flag, "text" | "resolved" | "resolvedAt"> & { caveats?: string[] };
  const inRows = copies.map(({ flagRows, file }): Version<Stated>[] =>
    flagRows.map((row) => ({
      ...row.fact,
      name: row.fact.text,
      stated: row.fact,
      part: row.part,
      // The flag may have been shown as unattributed, under this id, before its file arrived.
      earlierId: file && unattributedId(row),
    })),
  );
  const inFiles = copies.map(({ file }): Version<Stated>[] =>
    file
      ? distinct(file.fact.file.flags).map((text) => ({
          name: text,
          stated: { text, resolved: false, resolvedAt: null },
          part: file.part,
        }))
      : [],
  );
  return gather([...inRows, ...inFiles]).map(([key, versions]) => ({
    record: {
      kind: "flags",
      ...inherited("flags", key, message, versions),
      caveats: distinct(versions.flatMap(({ stated }) => stated.caveats ?? [])),
      text: versions[0]?.name ?? "",
      source: message.filename,
      note: null,
      resolved: versions.some(({ stated }) => stated.resolved),
      resolvedAt: firstOf(versions, ({ stated }) => stated.resolvedAt),
    },
    otherIds: [
      ...otherIds.map((id) => childIdOf("flags", id, key)),
      ...versions.flatMap(({ earlierId }) => earlierId ?? []),
    ],
  }));
}

/**
 * Groups the versions of each claim or flag by name. A name repeated in one list is a separate
 * item.
 */
function gather<T>(lists: Version<T>[][]): [key: string, versions: Version<T>[]][] {
  const items = new Map<string, Version<T>[]>();
  for (const list of lists) {
    const seen = new Map<string, number>();
    for (const version of list) {
      const earlier = seen.get(version.name) ?? 0;
      seen.set(version.name, earlier + 1);
      const key = `${earlier} ${version.name}`;
      items.set(key, [...(items.get(key) ?? []), version]);
    }
  }
  return [...items];
}

/**
 * The fields that a claim or flag takes from its message. These include the time, since the row's
 * own `created_at` is only the time of the last rebuild.
 */
function inherited(
  kind: "claims" | "flags",
  key: string,
  message: Message,
  versions: Version<unknown>[],
): Omit<Base, "caveats"> & Pick<Flag, "messageId" | "session"> {
  return {
    id: childIdOf(kind, message.id, key),
    agent: message.from,
    at: message.at,
    dateOnly: message.dateOnly,
    tier: strictest(versions.map(({ tier }) => tier)),
    origins: originsOf(versions),
    facets: distinct(versions.flatMap(({ facets = [] }) => facets)),
    messageId: message.id,
    session: message.session,
  };
}
