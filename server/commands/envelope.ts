import { hostOf, isPeer } from "@/lib/agents/place";
import { lastOperatorNumberIn } from "@/server/index/operator-numbers";
import type { OperatorMessage } from "@/server/journal/delivery";
import { isPlainName } from "@/server/platform/safe-files";
import { cachedQuery } from "@/server/queries/cached-query";
import { hostsOf } from "@/server/queries/hosts";
import type { Addressee } from "./addressees";
import type { CommandContext } from "./context";
import { PEER_SESSION } from "./delivery/to-peer";

/** Where a message goes, under which file number, and with which turn. */
type Address = Omit<OperatorMessage, "message"> & { turn: number };

/** The present time, as the mesh's messages write it. */
export function messageTime(): string {
  return new Date().toISOString().replace(/\.\d+Z$/, "Z");
}

// This is cached, since it can read thousands of messages, and a batch calls it for each request.
const lastTurnIn = cachedQuery(["messages"], (reader, session: string) =>
  reader.value<number | null>(
    "SELECT max(turn) FROM messages WHERE session = ? AND typeof(+turn) != 'text'",
    session,
  ),
);

export function nextTurnIn({ reader, numbering }: CommandContext, session: string): number {
  return Math.floor(Math.max(lastTurnIn(reader, session) ?? 0, numbering.lastTurn(session))) + 1;
}

/** Returns a function that addresses one message from the operator to one folder. */
export function addressesIn(
  context: CommandContext,
): (addressee: Addressee, turn: number) => Address {
  const { reader, numbering, settings } = context;
  const hosts = hostsOf(reader);
  return (addressee, turn) => {
    const { folder } = addressee;
    const number = Math.max(lastOperatorNumberIn(reader, folder), numbering.lastNumber(folder)) + 1;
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
