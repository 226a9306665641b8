import { HUMAN } from "@/lib/names";
import { causeOf } from "@/server/failure";
import type { Letter } from "@/server/journal/delivery";
import { callPeer, type PeerAddress } from "./request";

/** The only names of sessions that meshd takes. */
export const PEER_SESSION = /^[\w-]{1,64}$/;

/**
 * meshd keeps only a few fields, so the whole signed message goes in `body`. It keeps one message
 * for each sender and turn, which makes a second try harmless.
 */
export async function postToPeer(
  peer: PeerAddress,
  agent: string,
  message: Letter["message"],
): Promise<string> {
  const { session_id, turn, timestamp, subject, message_type: type } = message;
  const envelope = { protocol: "interagent/v1", type, from: HUMAN, to: agent };
  const body = JSON.stringify({
    ...envelope,
    ...{ session_id, turn, timestamp, subject },
    body: JSON.stringify(message),
  });
  try {
    const response = await callPeer(peer, "api/messages/inbound", { body });
    await response.body?.cancel();
    return `posted it as turn ${turn}, and it answered ${response.status}`;
  } catch (error) {
    throw new Error(`Posting to its inbound route failed: ${causeOf(error)}`, { cause: error });
  }
}
