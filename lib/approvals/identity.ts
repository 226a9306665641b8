import { canonicalName, UNKNOWN } from "@/lib/agents/names";
import type { Gate } from "@/lib/model/kinds/gates";
import type { Message } from "@/lib/model/kinds/messages";
import { momentOf } from "@/lib/time/moment";
import type { RequestNaming } from "./situation";

/**
 * The ids of requests and rounds use an agent's name as it was written, so no alias changes them.
 * Content ids hold a time, which `--timezone` can change. A verdict may therefore name a request
 * by what it was called under other settings, or by release 0.1.0, and these functions list that.
 */

/** The id that a record shows, and then the others that open it. */
export type Ids = [string, ...string[]];

/** A record, with the other ids that open it. */
export interface Named<R> {
  record: R;
  otherIds: string[];
}

export function senderAsWritten({ fromAsWritten }: Message): string {
  return canonicalName(fromAsWritten ?? UNKNOWN, new Map());
}

/** Names a message by its sender, turn, time and subject, which its copies share. */
export function contentKeyOf(message: Message, idOf: RequestNaming["idOf"]): string {
  const { session, turn, subject } = message;
  return idOf(session, senderAsWritten(message), turn, momentOf(message), subject);
}

/** Every content key that a message may have had. Release 0.1.0 gave one of them as its id. */
export function contentKeysOf(message: Message, naming: RequestNaming): string[] {
  const { idOf, namesOf, timesOf, subjectOf } = naming;
  const { session, from, turn, subject, origins } = message;
  // The release took the subject from the file alone, even when only a row had one.
  const subjects = new Set([subject, subjectOf(message), origins.length > 1 ? null : subject]);
  return namesOf(from).flatMap((name) =>
    timesOf(momentOf(message)).flatMap((at) =>
      [...subjects].map((each) => idOf(session, name, turn, at, each)),
    ),
  );
}

/** The names of a gate's agent. The first is the one that its row has. */
export function namesAtGate({ id, agent, key }: Gate, naming: RequestNaming): (string | null)[] {
  const names = agent === null ? [null] : naming.namesOf(agent);
  const written = names.filter((name) => naming.idOf("gates", name, key) === id);
  return [...new Set([...written, ...names])];
}

/** A list of ids, none of them twice. */
export function idsFrom(shown: string, others: string[]): Ids {
  return [shown, ...new Set(others.filter((id) => id !== shown))];
}
