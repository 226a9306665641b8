import { HUMAN } from "@/lib/agents/names";
import { hostOf, isPeer } from "@/lib/agents/place";
import type { Message } from "@/lib/model/kinds/messages";
import { select } from "@/server/index/select";
import type { OperatorMessage } from "@/server/journal/delivery";
import { isPlainName } from "@/server/platform/safe-files";
import { hostsOf } from "@/server/queries/hosts";
import type { Addressee } from "./addressees";
import type { CommandContext } from "./context";
import { operatorFileNumber } from "./delivery/operator-message";
import { PEER_SESSION } from "./delivery/to-peer";

/** Where a message goes, under which file number, and with which turn. */
type Address = Omit<OperatorMessage, "message"> & { turn: number };

/** The present time, as the mesh's messages write it. */
export function messageTime(): string {
  return new Date().toISOString().replace(/\.\d+Z$/, "Z");
}

export function nextTurnIn({ reader, numbering }: CommandContext, session: string): number {
  const lastTurn = reader.value<number | null>(
    "SELECT max(turn) FROM messages WHERE session = ? AND typeof(+turn) != 'text'",
    session,
  );
  return Math.floor(Math.max(lastTurn ?? 0, numbering.lastTurn(session))) + 1;
}

/** Returns a function that addresses one message from the operator to one folder. */
export function addressesIn(
  context: CommandContext,
): (addressee: Addressee, turn: number) => Address {
  const { reader, numbering, settings } = context;
  const fromHuman = select(reader, "messages", `WHERE "from" = ?`, HUMAN);
  const hosts = hostsOf(reader);
  return (addressee, turn) => {
    const { folder } = addressee;
    const number = Math.max(lastNumberIn(folder, fromHuman), numbering.lastNumber(folder)) + 1;
    return {
      type: "letter",
      ...addressee,
      runDir: hosts.find(({ name }) => name === hostOf(folder))?.runDir ?? settings.runDir,
      number,
      // A peer names the file after the turn, so there the turn must be an unused number too.
      turn: isPeer(folder) ? Math.max(turn, number) : turn,
    };
  };
}

/**
 * Returns the highest `from-human` number in any session of a folder. meshd and agentd treat a
 * filename as a duplicate even if another session used it.
 */
function lastNumberIn(folder: string, fromHuman: Message[]): number {
  return fromHuman
    .filter(({ origins }) => origins.some((origin) => origin.folder === folder))
    .flatMap(({ filenames }) => filenames.map(operatorFileNumber))
    .reduce((highest, number) => Math.max(highest, number), 0);
}

/** Why a session's or an agent's name keeps these messages from being written, if one does. */
export function unsafeName(session: string, deliveries: OperatorMessage[]): string | null {
  if (deliveries.some(({ folder }) => isPeer(folder)) && !PEER_SESSION.test(session))
    return `A peer takes no session that is named ${JSON.stringify(session)}.`;
  const unsafe = [session, ...deliveries.map(({ agent }) => agent)].find(
    (name) => !isPlainName(name),
  );
  if (unsafe === undefined) return null;
  return `${JSON.stringify(unsafe)} is not safe as the name of a file or folder.`;
}
