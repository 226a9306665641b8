import { canonicalName } from "@/lib/agents/names";
import { parseListQuery } from "@/lib/list/query";
import { isLaterTurn, nearestBefore } from "@/lib/model/answered";
import { type Relation, relation } from "@/lib/model/definition";
import { type Message, NEIGHBOURS, threadQuery } from "@/lib/model/kinds/messages";
import type { Kind, MeshRecord, RecordOf } from "@/lib/model/record";
import { aliasesIn } from "@/server/index/other-ids";
import { select } from "@/server/index/select";
import { cursorAfter } from "./cursor";
import { listRecords } from "./list";
import { filterOf } from "./plan";
import type { Reader } from "./reader";

/** A limit on the records with one filename in one session, far above what is normal. */
const MOST_CANDIDATES = 200;
const NEAR_TURNS = 20;

function latestWhere<K extends Kind>(reader: Reader, kind: K, filters: string[][]): RecordOf<K>[] {
  const { sql, params } = filterOf(reader, kind, filters);
  return select(
    reader,
    kind,
    `WHERE ${sql} ORDER BY _tie DESC LIMIT ${MOST_CANDIDATES}`,
    ...params,
  );
}

function messagesWithFilename(reader: Reader, session: string, filename: string): Message[] {
  return latestWhere(reader, "messages", [
    ["session", session],
    ["filenames", filename],
  ]);
}

/** Whether a message has this filename in a folder. A row's origin does not tell its filename. */
function isNamedIn({ origins }: Message, folder: string, filename: string): boolean {
  const here = origins.filter((origin) => origin.folder === folder);
  const files = here.filter(({ table }) => table === null);
  return files.length > 0
    ? files.some(({ path }) => path.endsWith(`/${filename}`))
    : here.length > 0;
}

/**
 * Finds the message that a reply means by a filename. Folders number their files separately, so the
 * name is looked up in the sender's own folder, or else in those that hold the reply. If that still
 * leaves several, the nearest earlier turn is meant. A later turn is taken only if there is no other.
 */
function messageNamed(reader: Reader, reply: Message, filename: string): Message | undefined {
  const everywhere = messagesWithFilename(reader, reply.session, filename).filter(
    ({ id }) => id !== reply.id,
  );
  const earlier = everywhere.filter((message) => !isLaterTurn(message, reply));
  const named = earlier.length > 0 ? earlier : everywhere;
  if (named.length < 2) return named[0];
  const folders = reply.origins.map(({ folder }) => folder);
  const isSenders = (folder: string): boolean =>
    canonicalName(
      reader.value<string | null>("SELECT owner FROM parts WHERE root = ?", folder) ?? "",
      aliasesIn(reader),
    ) === reply.from;
  const found =
    [folders.filter(isSenders), folders]
      .map((some) =>
        named.filter((message) => some.some((folder) => isNamedIn(message, folder, filename))),
      )
      .find(({ length }) => length > 0) ?? named;
  return nearestBefore(found, reply);
}

/**
 * Finds the messages that a gate or a PSQ score means by its filename. Agents use the same
 * filenames, so the sender narrows them down, and then the folder.
 */
function messagesNamedBy(
  reader: Reader,
  { session, filename, agent, origins }: RecordOf<"gates" | "psq-scores">,
): string[] {
  if (session === null || filename === null) return [];
  const named = messagesWithFilename(reader, session, filename);
  const own = named.filter(({ from }) => from === agent);
  const candidates = own.length > 0 ? own : named;
  const near = candidates.filter((message) =>
    origins.some(({ folder }) => isNamedIn(message, folder, filename)),
  );
  return (near.length > 0 ? near : candidates).map(({ id }) => id);
}

/** The ids of the gates or the PSQ scores that mean a message by their filename. */
function idsNaming(reader: Reader, kind: "gates" | "psq-scores", message: Message): string[] {
  const filters = [
    ["session", message.session],
    ...message.filenames.map((name) => ["filename", name]),
  ];
  return latestWhere(reader, kind, filters)
    .filter((record) => messagesNamedBy(reader, record).includes(message.id))
    .map(({ id }) => id);
}

/** The previous and the next message in a thread. Messages without a numbered turn come last. */
function neighboursOf(reader: Reader, message: Message): (MeshRecord | undefined)[] {
  function first(filters: Record<string, string>, isAfter = true): MeshRecord | undefined {
    const query = parseListQuery("messages", { ...threadQuery(message), ...filters, limit: "1" });
    return listRecords(reader, { ...query, cursor: isAfter ? cursorAfter(message, query) : null })
      .items[0];
  }
  const { turn } = message;
  const numbered = { sort: "-turn", "turn.missing": "false" };
  if (typeof turn !== "number")
    return [first({ sort: "-turn" }) ?? first(numbered, false), first({})];
  // The nearest turns are tried first, which spares sorting the whole of a long thread.
  const near = { "turn.from": String(turn - NEAR_TURNS), "turn.below": String(turn + NEAR_TURNS) };
  return [
    first({ ...numbered, ...near }) ?? first(numbered),
    first(near) ?? first({ "turn.from": String(turn) }) ?? first({ "turn.missing": "true" }, false),
  ];
}

/** A message's links to what it answers, what answers it, and its neighbours. */
function conversationOf(reader: Reader, message: Message): Relation[] {
  const { session, filenames, inResponseTo } = message;
  const answered = inResponseTo.flatMap((name) => messageNamed(reader, message, name)?.id ?? []);
  const responses = latestWhere(reader, "messages", [
    ["session", session],
    ...filenames.map((name) => ["inResponseTo", name]),
  ]).filter((reply) =>
    reply.inResponseTo.some(
      (name) => filenames.includes(name) && messageNamed(reader, reply, name)?.id === message.id,
    ),
  );
  const [previous, next] = neighboursOf(reader, message);
  return [
    ...relation("In response to", "messages", { id: answered }),
    ...relation("Responses", "messages", { id: responses.map(({ id }) => id), sort: "turn" }),
    ...relation(NEIGHBOURS.previous, "messages", { id: previous?.id ?? null }),
    ...relation(NEIGHBOURS.next, "messages", { id: next?.id ?? null }),
  ];
}

/** The links that a record's own fields cannot give, since a filename must be looked up. */
export function lookedUpRelationsOf(reader: Reader, record: MeshRecord): Relation[] {
  if (record.kind === "gates")
    return relation("Request", "messages", { id: messagesNamedBy(reader, record) });
  if (record.kind === "psq-scores")
    return relation("Message", "messages", { id: messagesNamedBy(reader, record) });
  if (record.kind !== "messages") return [];
  return [
    ...conversationOf(reader, record),
    ...relation("PSQ scores", "psq-scores", { id: idsNaming(reader, "psq-scores", record) }),
    ...relation("Gates", "gates", { id: idsNaming(reader, "gates", record) }),
  ];
}
