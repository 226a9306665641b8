import { basename } from "node:path";
import { canonicalName, HUMAN } from "@/lib/agents/names";
import { isPeer, isReported } from "@/lib/agents/place";
import type { Origin } from "@/lib/model/base";
import { titleOf } from "@/lib/model/catalogue";
import type { Directive } from "@/lib/model/kinds/directives";
import { type FollowUp, FollowUpStatus } from "@/lib/model/kinds/followups";
import type { Message } from "@/lib/model/kinds/messages";
import { timeFields } from "@/lib/time/moment";
import { lastChangeIn, recordsChangedSince } from "@/server/index/change-log";
import { factsAt, factsOfType, groupKeysStarting, originsOf } from "@/server/index/facts";
import { sentGroupKey } from "@/server/index/group-key";
import { idOf } from "@/server/index/id";
import { select } from "@/server/index/select";
import { maskSecrets } from "@/server/platform/secrets/mask";
import type { Sql } from "@/server/platform/sql";
import type { SentMessage } from "@/server/sources/batch";
import { type Derivation, distinct, perIndex } from "./derivation";

type Progress = Pick<FollowUp, "status" | "note">;

const UNPROVEN =
  "Its row is marked processed with no time. A rebuild does that too, so it may not have been read.";
const NO_ROW = "The agent keeps no database here, so only a reply will show that it was read.";

/**
 * Returns the messages that carry a directive or a verdict. A peer shows only a row, with no
 * signature, so its copy is matched by time and subject.
 */
function messagesOf(
  sql: Sql,
  { id, session, timestamp, subject, deliveries }: SentMessage,
): Message[] {
  const signed = select(sql, "messages", "WHERE verdictId = ?", id);
  if (!deliveries.some(({ folder }) => isPeer(folder))) return signed;
  const row = `WHERE session = ? AND +"from" = ? AND +at = ? AND coalesce(subject, ?) = ?`;
  const shown = maskSecrets(subject);
  return [...signed, ...select(sql, "messages", row, session, HUMAN, timestamp, shown, shown)];
}

/**
 * Returns the agent's latest message whose `inResponseTo` has one of `filenames`. In a directive's
 * own session any message from the agent counts, since a peer's rows have no `inResponseTo`.
 */
function replyTo(
  sql: Sql,
  sent: SentMessage,
  agent: string,
  filenames: string[],
): Message | undefined {
  const naming = `_n IN (SELECT n FROM "messages:tags" WHERE name = 'inResponseTo'
    AND value IN (SELECT value FROM json_each(:filenames))) AND (+session = :session OR +at >= :at)`;
  // An agent may sign its messages with the name on its card.
  const onCard = "(SELECT card ->> 'name' FROM agents WHERE id = :agent)";
  const where = sent.session === sent.id ? `(session = :session OR ${naming})` : naming;
  const params = {
    agent,
    session: sent.session,
    at: sent.timestamp,
    filenames: JSON.stringify(filenames),
  };
  return select(
    sql,
    "messages",
    `WHERE ${where} AND +"from" IN (:agent, ${onCard}) ORDER BY _tie DESC LIMIT 1`,
    params,
  )[0];
}

/** Returns the status of a message with no reply. `deliveries` are those to the agent's folders. */
function unansweredStatusOf(
  agent: string,
  deliveries: SentMessage["deliveries"],
  message?: Message,
): Progress {
  const done = deliveries.find(({ state }) => state === "done");
  const first = done ?? deliveries[0];
  if (!first) {
    const note = `No folder of ${agent} is watched, so it arrives only if the mesh passes it on.`;
    return { status: "unreached", note };
  }
  const row = message?.origins.find(
    ({ folder, table }) => table !== null && deliveries.some((each) => each.folder === folder),
  );
  if (message && row && !message.unprocessedBy.includes(agent) && message.processed !== null) {
    // A peer's status never says when a message was processed.
    const isProven = message.processedAt !== null || isPeer(row.folder);
    return isProven ? { status: "taken", note: null } : { status: "unproven", note: UNPROVEN };
  }
  if (first.state === "waiting") return { status: "recorded", note: null };
  if (first.state !== "done") return { status: first.state, note: first.note };
  return {
    status: "delivered",
    note: message && !row && !isReported(first.folder) ? NO_ROW : null,
  };
}

/** Derives the follow-ups of one directive or verdict, and a directive's own record. */
export function deriveFollowUps({ sql, aliases, replace }: Derivation, groupKey: string): void {
  const facts = factsAt(sql, groupKey);
  const [placed] = factsOfType("sent", facts);
  if (!placed) {
    for (const kind of ["followups", "directives"] as const) replace(kind, groupKey, []);
    return;
  }
  const { sent } = placed.fact;
  const { id: key, subject, by, session, dueAt, approvalId, conditions, directive } = sent;
  const named = (name: string): string => canonicalName(name, aliases);
  const messages = messagesOf(sql, sent);
  const shared = {
    ...timeFields(sent.at),
    tier: "private" as const,
    origins: originsOf([placed]),
    facets: [],
    caveats: [],
    subject,
    by,
    session,
    dueAt,
  };

  const followUps = sent.to.map((written): FollowUp => {
    const agent = named(written);
    const own = sent.deliveries.filter((each) => named(each.agent) === agent);
    const isThere = ({ folder }: Origin): boolean =>
      (own.length > 0 ? own : sent.deliveries).some((each) => each.folder === folder);
    const message = messages.find(({ origins }) => origins.some(isThere));
    const paths = message?.origins.filter((origin) => isThere(origin) && !origin.table) ?? [];
    const reply = replyTo(
      sql,
      sent,
      agent,
      paths.map(({ path }) => basename(path)),
    );
    const { status, note }: Progress = reply
      ? { status: "answered", note: null }
      : unansweredStatusOf(agent, own, message);
    const closure = factsOfType("closure", facts).find(({ fact }) => named(fact.agent) === agent);
    const ends = ["answered", ...(directive ? [] : ["dropped"])];
    if (!directive && conditions.length === 0) ends.push("taken");
    const waiting = !closure && !ends.includes(status);
    return {
      kind: "followups",
      id: idOf("followups", key, written),
      agent,
      ...shared,
      type: directive ? "directive" : "verdict",
      key,
      status,
      waiting,
      unread: waiting && status !== "taken",
      approvalId,
      conditions,
      note: closure?.fact.note ?? note,
      messageId: message?.id ?? null,
      replyId: reply?.id ?? null,
      reply: reply
        ? distinct([titleOf(reply), reply.excerpt])
            .filter(Boolean)
            .join(" — ")
        : null,
    };
  });
  replace(
    "followups",
    groupKey,
    followUps.map((record) => ({ record })),
  );
  if (!directive) return;

  const record: Directive = {
    kind: "directives",
    id: key,
    agent: null,
    ...shared,
    about: directive.about,
    to: distinct(sent.to.map(named)),
    status:
      FollowUpStatus.options.find((each) => followUps.some(({ status }) => status === each)) ??
      "recorded",
    waiting: followUps.some(({ waiting }) => waiting),
    answeredBy: followUps.flatMap(({ agent, replyId }) => (replyId && agent) ?? []),
  };
  replace("directives", groupKey, [{ record, body: directive.body }]);
}

const memoryOf = perIndex(() => ({ seq: -1 }));

/** The ids of the directives and verdicts that a message may carry, or be a reply to. */
function concernedBy(sql: Sql, message: Message): string[] {
  const { id, verdictId, from, session, inResponseTo } = message;
  if (verdictId !== null) return [verdictId];
  const answered = inResponseTo.filter((name) => name.startsWith("from-human-"));
  const carriers = `SELECT verdictId FROM "messages:tags" JOIN messages ON _n = n
    WHERE name = 'filenames' AND value = ? AND verdictId NOT NULL`;
  const carried = "SELECT key FROM followups WHERE session = ? AND (+waiting OR messageId = ?)";
  return [
    ...(sql.value("SELECT 1 FROM directives WHERE id = ?", session) ? [[session]] : []),
    ...answered.flatMap((name) => sql.rows<[string]>(carriers, name)),
    ...(from === HUMAN ? sql.rows<[string]>(carried, session, id) : []),
  ].flat();
}

/**
 * Updates the follow-ups that the messages changed since the last call affect. Updates all of them
 * after a start, or if the change log does not reach back that far.
 */
export function reviewFollowUps(derivation: Derivation): void {
  const { sql, filled } = derivation;
  const memory = memoryOf(sql);
  if (!filled) return;
  const since = memory.seq;
  memory.seq = lastChangeIn(sql);
  if (!sql.value("SELECT 1 FROM followups")) return;
  // The GLOBs are only an optimisation: they avoid parsing the many messages between agents.
  const concerning = `+kind = 'messages'
    AND (concat(before, after) GLOB '*human*' OR concat(before, after) GLOB '*"directive-*')`;
  const messages = recordsChangedSince<Message>(sql, since, concerning);
  const groupKeys = messages
    ? messages.flatMap((message) => concernedBy(sql, message)).map(sentGroupKey)
    : groupKeysStarting(sql, sentGroupKey(""));
  for (const groupKey of new Set(groupKeys)) deriveFollowUps(derivation, groupKey);
}
