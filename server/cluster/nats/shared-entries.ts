import pLimit from "p-limit";
import { Refusal } from "@/lib/errors/refusal";
import { faultOf, ChainLink } from "@/server/journal/chain";
import { linksAfter } from "@/server/journal/entry";
import { type Journal, nextLink, putLink } from "@/server/journal/journal";
import type { Signer } from "@/server/journal/signature";
import type { NatsClients } from "./connect";
import { followStream } from "./follow-stream";
import { readNext, type StreamMessage } from "./read-next";
import { ELECTION_MS, publishFailureOf, retryFor } from "./retry";
import { seal, unseal } from "./signed";
import { ANOTHER_JOURNAL } from "./signing-key";
import { isWrongLastSequence, JOURNAL, SUBJECTS } from "./streams";

export type SharedEntries = Pick<Journal, "append" | "isOwn"> & { stop: () => void };

/** The cause is kept apart, since the breaker quotes it in a sentence of its own. */
function refusal(status: number, cause: string, words: string): Refusal {
  return Object.assign(new Refusal(status, words), { cause });
}

function notSent(status: number, cause: string): Refusal {
  return refusal(status, cause, `Nothing was recorded or sent, since ${cause}.`);
}

/** Refuses at once if NATS is unreachable, or if the text is over the server's size limit. */
export function assertSendable(bus: NatsClients, text: string): void {
  if (!bus.isUp()) throw notSent(503, "NATS cannot be reached");
  if (Buffer.byteLength(text) > bus.mostBytes())
    throw notSent(413, "it is over the max_payload of NATS");
}

/** Refuses a command whose message may or may not have reached the stream. */
export function unconfirmed(error: unknown): never {
  const cause = `NATS has not confirmed it (${publishFailureOf(error)})`;
  throw refusal(
    503,
    cause,
    `${cause}, so it may or may not be recorded. Check before you try again.`,
  );
}

/**
 * Keeps the journal in a stream, with the local file as its mirror. An entry is published only if
 * the stream still ends where this replica last read, so JetStream decides between concurrent
 * appends.
 */
export async function shareEntries(
  bus: NatsClients,
  mirror: Journal,
  signer: Signer,
  onChange: () => void,
): Promise<SharedEntries> {
  const { sql } = mirror;
  const oneAtATime = pLimit(1);
  /** How far the stream has been read, and its last valid link. */
  let read: { stream: string; position: number; tip?: ChainLink } = { stream: "", position: 0 };
  let lastOwnLink: ChainLink | undefined;

  const hashAt = (seq: number): string | undefined =>
    sql.value("SELECT hash FROM entries WHERE seq = ?", seq);

  function take(messages: Pick<StreamMessage, "seq" | "string">[]): void {
    read = sql.atomically(() => {
      let { position, tip } = read;
      for (const message of messages.filter(({ seq }) => seq > read.position)) {
        position = message.seq;
        const link = unseal(signer.publicKey, "entry", message.string(), ChainLink);
        if (!link) console.warn(`Ignored message ${position} of ${JOURNAL.name}: not signed.`);
        // Around an election, JetStream 2.9 can accept two competing entries. The first one counts.
        if (!link || faultOf(link, tip) !== null) continue;
        if ((hashAt(link.seq) ?? link.hash) !== link.hash) throw new Error(ANOTHER_JOURNAL);
        putLink(sql, link);
        tip = link;
      }
      return { ...read, position, tip };
    }, "immediate");
    mirror.sync();
    onChange();
  }

  /**
   * Whether reading has begun again since it reached a position. The message after that position
   * must not be taken then, or the ones before it would be skipped.
   */
  const isBefore = (position: number): boolean => read.position < position;

  async function readToEnd(): Promise<void> {
    for (;;) {
      const { position } = read;
      const next = await readNext(bus, JOURNAL, position);
      if (isBefore(position)) continue;
      if (!next) return;
      take([next]);
    }
  }

  /**
   * Publishes a link. Resolves to true if it was accepted, or false if another entry came first.
   */
  async function tryToAppend(link: ChainLink): Promise<boolean> {
    const { position } = read;
    const text = seal(signer, "entry", link);
    assertSendable(bus, text);
    await retryFor(ELECTION_MS, async () => {
      if (isBefore(position)) await readToEnd();
      if (read.position !== position) return;
      const options = {
        msgID: `${position}.${link.hash}`,
        expect: { lastSubjectSequence: position },
      };
      const ack = await bus.js.publish(SUBJECTS.journal, text, options).catch((error: unknown) => {
        if (!isWrongLastSequence(error)) throw error;
      });
      if (ack?.seq === position + 1 && !ack.duplicate && !isBefore(position))
        take([{ seq: ack.seq, string: () => text }]);
      else await readToEnd();
      if (read.position === position)
        throw new Error("the stream does not end where this replica last read");
    }).catch(unconfirmed);
    return hashAt(link.seq) === link.hash;
  }

  /**
   * Publishes the entries that only the local file has, as when joining or after a stream was lost.
   */
  async function publishLocalEntries(): Promise<void> {
    for (;;) {
      const [link] = linksAfter(sql, read.tip?.seq ?? 0, 1);
      if (!link) return;
      const fault = faultOf(link, read.tip);
      if (fault !== null)
        throw new Error(`A broken journal cannot be moved into a cluster. ${fault}`);
      await tryToAppend(link);
    }
  }

  const following = followStream(bus, JOURNAL, {
    after(stream) {
      if (stream !== read.stream) read = { stream, position: 0 };
      return read.position;
    },
    take,
    refill: () => oneAtATime(publishLocalEntries),
  });
  await following.caughtUp;

  return {
    append(actor, given) {
      const end = performance.now() + ELECTION_MS;
      return oneAtATime(async () => {
        for (;;) {
          // Without this limit, a command given during an outage could take effect much later.
          if (performance.now() > end) throw notSent(503, "NATS is not keeping up");
          await publishLocalEntries();
          mirror.sync();
          const event = typeof given === "function" ? given() : given;
          const link = nextLink(sql, actor, event);
          lastOwnLink = link;
          if (await tryToAppend(link)) return { seq: link.seq, at: link.at, actor, event };
        }
      });
    },
    isOwn: (seq) => lastOwnLink?.seq === seq && hashAt(seq) === lastOwnLink.hash,
    stop: following.stop,
  };
}
