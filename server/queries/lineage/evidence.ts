import { logEntriesIn } from "@/lib/lineage/citations";
import type { Evidence, Sample, SignedReview, Verification } from "@/lib/lineage/model";
import type { Decision } from "@/lib/model/kinds/decisions";
import type { Message } from "@/lib/model/kinds/messages";
import type { Session } from "@/lib/model/kinds/sessions";
import type { Kind, MeshRecord, RecordOf } from "@/lib/model/record";
import { isAfter } from "@/lib/time/days";
import { momentOf } from "@/lib/time/moment";
import { timezoneOf } from "@/server/index/file";
import { count, select } from "@/server/index/select";
import { allOf, among, type Clause, inMessages } from "@/server/queries/filter";
import type { Reader } from "@/server/queries/reader";
import { textAndEvidenceOf, tiesOf } from "./ties";

export function logEntriesOf(text: string, { agent }: Decision): Clause {
  return allOf([{ sql: "agent = ?", params: [agent ?? ""] }, among("number", logEntriesIn(text))]);
}

/** Counts the claims and open flags of some messages, given by their ids. */
export function verificationOver(reader: Reader, messages: string[]): Verification {
  const { sql, params } = inMessages(among("id", messages));
  return {
    messages: messages.length,
    claims: count(reader, "claims", `WHERE ${sql}`, ...params),
    verified: count(reader, "claims", `WHERE ${sql} AND +verified = 1`, ...params),
    openFlags: count(reader, "flags", `WHERE ${sql} AND +resolved = 0`, ...params),
  };
}

function listed<R extends MeshRecord>(items: R[]): Sample<R> {
  return { items, total: items.length };
}

export function evidenceOf(reader: Reader, decision: Decision, reviews: SignedReview[]): Evidence {
  const all = <K extends Kind>(kind: K, { sql, params }: Clause): RecordOf<K>[] =>
    select(reader, kind, `WHERE ${sql} ORDER BY _tie`, ...params);
  const { ties, later, ...rest } = tiesOf(reader, decision, reviews);
  const messagesOf = (explicit: boolean): Message[] =>
    ties.flatMap(({ message, strength }) =>
      (strength === "explicit") === explicit ? message : [],
    );
  const ids = ties.map(({ message }) => message.id);
  const inTied = inMessages(among("id", ids));
  const zone = timezoneOf(reader);
  const log = all("sessions", logEntriesOf(textAndEvidenceOf(decision), decision));
  const isLater = (entry: Session): boolean =>
    isAfter(momentOf(entry), momentOf(decision), zone) === true;
  return {
    ties,
    ...rest,
    later: listed([...later, ...log.filter(isLater)]),
    cited: listed(messagesOf(true)),
    mentioning: listed(messagesOf(false)),
    claims: listed(all("claims", inTied)),
    openFlags: listed(all("flags", allOf([inTied, { sql: "+resolved = 0", params: [] }]))),
    log: listed(log.filter((entry) => !isLater(entry))),
    verification: verificationOver(reader, ids),
  };
}
