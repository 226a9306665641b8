import type { Base, Origin, Tier } from "@/lib/model/base";
import type { Claim } from "@/lib/model/kinds/claims";
import type { Flag } from "@/lib/model/kinds/flags";
import type { Message } from "@/lib/model/kinds/messages";
import { strictest } from "@/lib/model/tier";
import { originsOf } from "@/server/index/facts";
import { childIdOf } from "@/server/index/id";
import type { StoredRecord } from "@/server/index/records";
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

/** A row's word comes before a file's, since verification and resolution are recorded in rows. */
export function claimsOf({ message, otherIds }: Parent, copies: Copy[]): StoredRecord<Claim>[] {
  const inRows = copies.map(({ claimRows }) =>
    claimRows.map(({ part, fact }) => ({
      ...fact,
      name: fact.claim.key,
      stated: fact.claim,
      part,
    })),
  );
  const inFiles = copies.map(({ file }) =>
    (file?.fact.file.claims ?? []).flatMap((stated) => {
      // Some indexers number claims their own way: the same words are still the same claim.
      const rows = inRows.flat();
      const twin = rows.some(({ name }) => name === stated.key)
        ? undefined
        : rows.find((row) => stated.text !== null && row.stated.text === stated.text);
      return file ? { name: twin?.name ?? stated.key, stated, part: file.part } : [];
    }),
  );
  return gather([...inRows, ...inFiles]).map(([key, versions]) => {
    const stated = versions.map((version) => version.stated);
    const record: Claim = {
      kind: "claims",
      ...inherited("claims", key, message, versions),
      caveats: distinct(stated.flatMap(({ caveats }) => caveats)),
      key: firstOf(stated, (claim) => claim.key) ?? key,
      text: firstOf(stated, ({ text }) => text),
      confidence: firstOf(stated, ({ confidence }) => confidence),
      basis: firstOf(stated, ({ basis }) => basis),
      verified: stated.some(({ verified }) => verified),
      senderSaysVerified: firstOf(stated, (claim) => claim.senderSaysVerified),
      verifiedAt: firstOf(stated, ({ verifiedAt }) => verifiedAt),
      note: firstOf(stated, ({ note }) => note),
    };
    return { record, otherIds: otherIds.map((id) => childIdOf("claims", id, key)) };
  });
}

export function flagsOf({ message, otherIds }: Parent, copies: Copy[]): StoredRecord<Flag>[] {
  type Stated = Pick<Flag, "text" | "resolved" | "resolvedAt">;
  const inRows = copies.map(({ flagRows, file }): Version<Stated>[] =>
    flagRows.map((row) => ({
      ...row.fact,
      name: row.fact.text,
      stated: row.fact,
      part: row.part,
      // It may have been unattributed until the file came.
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
      caveats: [],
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

/** Brings together the versions of each item. A name repeated within one list is another item. */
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

/** `created_at` is only the time of the last rebuild, so the age comes from the message. */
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
