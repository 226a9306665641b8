import { canonicalName, UNKNOWN } from "@/lib/agents/names";
import type { Gate } from "@/lib/model/kinds/gates";
import type { Message } from "@/lib/model/kinds/messages";
import { momentOf } from "@/lib/time/moment";
import type { RequestNaming } from "./context";

/**
 * The ids of requests and rounds use an agent's name as it was written, so no alias changes them.
 * Content ids include a time, which `--timezone` can change. A verdict may therefore refer to a
 * request by an id from other settings, or from release 0.1.0. These functions list such ids.
 */

/** The id that a record shows, followed by the other ids that it can be opened by. */
export type Ids = [string, ...string[]];

/** A record, with the other ids that it can be opened by. */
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
  // Release 0.1.0 took the subject from the file alone, even when only the row had one.
  const subjects = new Set([subject, subjectOf(message), origins.length > 1 ? null : subject]);
  return namesOf(from).flatMap((name) =>
    timesOf(momentOf(message)).flatMap((at) =>
      [...subjects].map((each) => idOf(session, name, turn, at, each)),
    ),
  );
}

/** All names of a gate's agent, beginning with the one that is written in the gate's row. */
export function namesAtGate({ id, agent, key }: Gate, naming: RequestNaming): (string | null)[] {
  const names = agent === null ? [null] : naming.namesOf(agent);
  const written = names.filter((name) => naming.idOf("gates", name, key) === id);
  return [...new Set([...written, ...names])];
}

export function idsFrom(shown: string, others: string[]): Ids {
  return [shown, ...new Set(others.filter((id) => id !== shown))];
}
