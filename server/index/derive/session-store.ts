import { canonicalName, isAgentName, namesWithAliases } from "@/lib/agents/names";
import { haltHistoryOf } from "@/lib/approvals/halts";
import type { GivenVerdict, SessionStore } from "@/lib/approvals/context";
import { factsAt, factsOfType } from "@/server/index/facts";
import { idOf } from "@/server/index/id";
import { select } from "@/server/index/select";
import { firstWorkBetween } from "./activity";
import type { Derivation } from "./derivation";
import { healthInputsOf } from "./health-inputs";
import { memberOf } from "./roster";

const ORIGINAL = "FROM originals WHERE kind = 'messages' AND id = :id";
const BODY = "SELECT _body FROM messages WHERE id = :id";
/**
 * Reads a message's original text, so that requests which differ only in a masked or cut part are
 * not taken for repeats.
 */
const ORIGINAL_TEXT = `SELECT coalesce((SELECT concat(record ->> 'subject', body) ${ORIGINAL}), (${BODY}))`;
/** Filenames recur across sessions, so the lookup is limited to this session's row numbers. */
const TAGGED = `
  WHERE +session = :session AND _n IN (
    SELECT n FROM "messages:tags" WHERE name = :column AND value IN (SELECT value FROM json_each(:names))
      AND n >= (SELECT min(_n) FROM messages WHERE session = :session)
      AND n <= (SELECT max(_n) FROM messages WHERE session = :session)
  ) ORDER BY _tie`;
const SENDERS = `SELECT "from" name, min(_tie) first, id FROM messages WHERE session = ? GROUP BY +"from" ORDER BY 2`;

export function storeOf({ sql, aliases }: Derivation, session: string): SessionStore {
  return {
    session,
    idOf,
    namesOf: namesWithAliases(aliases),
    messagesWith: (column, filenames) =>
      select(sql, "messages", TAGGED, { session, column, names: JSON.stringify(filenames) }),
    senders: () => sql.all(SENDERS, session),
    subjectOf: ({ id, subject, caveats }) =>
      (caveats.length > 0
        ? sql.value<string | null>(`SELECT record ->> 'subject' ${ORIGINAL}`, { id })
        : null) ?? subject,
    bodyOf: ({ id }) => sql.value<string | null>(BODY, { id }) ?? "",
    wordsOf: ({ id }) => sql.value<string | null>(ORIGINAL_TEXT, { id }) ?? "",
    actedBetween: (agent, after, before) => firstWorkBetween(sql, agent, after, before),
    haltOf(agent) {
      const member = memberOf({ sql, aliases }, agent);
      const inputs = isAgentName(agent) ? healthInputsOf(sql, member, Date.now()) : null;
      return haltHistoryOf(inputs, member.restarts);
    },
  };
}

/** Returns the verdict with a group key, with every agent under its canonical name. */
export function verdictAt(
  { sql, aliases }: Derivation,
  groupKey: string,
): GivenVerdict | undefined {
  const named = (name: string): string => canonicalName(name, aliases);
  const given = factsOfType("verdict", factsAt(sql, groupKey))[0]?.fact.given;
  return (
    given && {
      ...given,
      agent: given.agent && named(given.agent),
      recipients: given.recipients.map(named),
      destinations: given.destinations.map((each) => ({ ...each, agent: named(each.agent) })),
    }
  );
}
