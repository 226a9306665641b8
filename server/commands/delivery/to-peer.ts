import { HUMAN } from "@/lib/agents/names";
import type { OperatorMessage } from "@/server/journal/delivery";
import { causeOf } from "@/server/platform/errors";
import { fieldsOf } from "@/server/platform/fields";
import type { PeerAddress } from "@/server/platform/settings";
import { bytesOf, callPeer } from "@/server/sources/peers/request";

/** meshd refuses a session whose name does not fit this. */
export const PEER_SESSION = /^[\w-]{1,64}$/;

/**
 * Posts an operator message to a peer. meshd keeps only a few fields, so the whole signed message
 * goes in `body`. A retry is harmless, since meshd keeps one message for each sender and turn.
 */
export async function postToPeer(
  peer: PeerAddress,
  operatorMessage: OperatorMessage,
): Promise<string> {
  const { agent, message, postedAs = message.message_type } = operatorMessage;
  const { session_id, turn, timestamp, subject } = message;
  const body = JSON.stringify({
    protocol: "interagent/v1",
    type: postedAs,
    from: HUMAN,
    to: agent,
    session_id,
    turn,
    timestamp,
    subject,
    ack_required: true,
    body: JSON.stringify(message),
  });
  try {
    const response = await callPeer(peer, "api/messages/inbound", { body });
    const answer = (await bytesOf(response)).toString();
    if (/^\s*<(!doctype )?html/i.test(answer))
      throw new Error("the answer was a web page, such as a proxy's sign-in page");
    if (hasNoRow(answer))
      throw new Error("the peer wrote its file but no row, so its agent may never read it");
    return `posted it as turn ${turn}, and it answered ${response.status}`;
  } catch (error) {
    throw new Error(`Posting to its inbound route failed: ${causeOf(error)}`, { cause: error });
  }
}

/** meshd answers 201 even when it could not write to its database. Other servers send no JSON. */
function hasNoRow(answer: string): boolean {
  try {
    return fieldsOf(JSON.parse(answer), "utc").flag("indexed") === false;
  } catch {
    return false;
  }
}
