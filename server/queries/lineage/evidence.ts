import { filenamesIn, logEntriesIn } from "@/lib/lineage/citations";
import type { Evidence, Sample, Verification } from "@/lib/lineage/model";
import { plainWords, withoutRepeat } from "@/lib/lineage/words";
import { parseListQuery } from "@/lib/list/query";
import type { Decision } from "@/lib/model/kinds/decisions";
import type { Kind, RecordOf } from "@/lib/model/record";
import { count, select } from "@/server/index/select";
import { allOf, type Clause, inMessages } from "@/server/queries/filter";
import { filterOf } from "@/server/queries/plan";
import type { Reader } from "@/server/queries/reader";
import { sessionsCited } from "./cited-sessions";

const SHOWN = 50;
const NONE: Clause = { sql: "0", params: [] };

export function among(column: string, values: (string | number)[]): Clause {
  return { sql: `${column} IN (SELECT value FROM json_each(?))`, params: [JSON.stringify(values)] };
}

export function logEntriesOf(text: string, { agent }: Decision): Clause {
  return allOf([{ sql: "agent = ?", params: [agent ?? ""] }, among("number", logEntriesIn(text))]);
}

function textOf({ text, evidence }: Decision): string {
  return [text, evidence].join("\n");
}

/** Messages that the decision cites, and the others that name it, as lists of ids. */
export function messagesOf(reader: Reader, decision: Decision): [string[], string[]] {
  const ids = ({ sql, params }: Clause, limit = -1): string[] =>
    reader
      .all<{ id: string }>(`SELECT id FROM messages WHERE ${sql} LIMIT ?`, ...params, limit)
      .map(({ id }) => id);
  const listed = (query: Record<string, string>): Clause =>
    filterOf(reader, "messages", parseListQuery("messages", new URLSearchParams(query)));

  const sessions = sessionsCited(reader, textOf(decision));
  const within =
    sessions.length > 0
      ? [
          among(
            "session",
            sessions.map(({ name }) => name),
          ),
        ]
      : [];
  // A filename recurs in many sessions, so it counts as a citation only if one message matches.
  const files = filenamesIn(textOf(decision))
    .map((filenames) => ids(allOf([listed({ filenames }), ...within]), 2))
    .filter((found) => found.length === 1)
    .flat();
  const inSessions = sessions.flatMap(({ name, turns }) => {
    const found = ids(
      allOf([listed({ session: name }), ...(turns.length > 0 ? [among("turn", turns)] : [])]),
    );
    return turns.length === 0 && files.some((id) => found.includes(id)) ? [] : found;
  });
  const cited = new Set([...files, ...inSessions]);

  // Skip a key of one word, such as `model`, since many messages contain it by chance.
  const phrase = plainWords(withoutRepeat(decision.key));
  const naming = ids(phrase.length > 1 ? listed({ q: `"${phrase.join(" ")}"` }) : NONE);
  return [[...cited], naming.filter((id) => !cited.has(id))];
}

function verificationOver(reader: Reader, messages: string[]): Verification {
  const { sql, params } = inMessages(among("id", messages));
  return {
    messages: messages.length,
    claims: count(reader, "claims", `WHERE ${sql}`, ...params),
    verified: count(reader, "claims", `WHERE ${sql} AND +verified = 1`, ...params),
    openFlags: count(reader, "flags", `WHERE ${sql} AND +resolved = 0`, ...params),
  };
}

export function verificationOf(reader: Reader, decision: Decision): Verification {
  return verificationOver(reader, messagesOf(reader, decision).flat());
}

export function evidenceOf(reader: Reader, decision: Decision): Evidence {
  const sample = <K extends Kind>(kind: K, { sql, params }: Clause): Sample<RecordOf<K>> => ({
    items: select(reader, kind, `WHERE ${sql} ORDER BY _tie LIMIT ${SHOWN}`, ...params),
    total: count(reader, kind, `WHERE ${sql}`, ...params),
  });
  const [cited, mentioning] = messagesOf(reader, decision);
  const inEither = inMessages(among("id", [...cited, ...mentioning]));
  return {
    cited: sample("messages", among("id", cited)),
    mentioning: sample("messages", among("id", mentioning)),
    claims: sample("claims", inEither),
    openFlags: sample("flags", allOf([inEither, { sql: "+resolved = 0", params: [] }])),
    log: sample("sessions", logEntriesOf(textOf(decision), decision)),
    verification: verificationOver(reader, [...cited, ...mentioning]),
  };
}
