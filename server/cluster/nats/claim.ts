import type { NatsClients } from "./connect";
import { ELECTION_MS, retryFor } from "./retry";
import { isWrongLastSequence, type Stream } from "./streams";

/**
 * Publishes unless the subject already has a message. Resolves to the message that the subject
 * holds.
 */
export function publishIfAbsent(
  bus: NatsClients,
  stream: Stream,
  subject: string,
  text: string,
): Promise<string> {
  return retryFor(ELECTION_MS, async () => {
    try {
      await bus.js.publish(subject, text, { expect: { lastSubjectSequence: 0 } });
      return text;
    } catch (error) {
      if (!isWrongLastSequence(error)) throw error;
      const first = await bus.manager.streams.getMessage(stream.name, { last_by_subj: subject });
      if (!first) throw error;
      return first.string();
    }
  });
}
