import type { MsgHdrs } from "@nats-io/transport-node";
import type { NatsClients } from "./connect";
import type { Stream } from "./streams";

export interface StreamMessage {
  seq: number;
  subject: string;
  data: Uint8Array;
  headers?: MsgHdrs;
  /** When the message was stored, by the NATS server's clock. */
  time: Date;
  string: () => string;
}

/**
 * Returns the first message after a position, or null. Any server that keeps the stream can answer,
 * even while the cluster has no leader and so cannot create a consumer.
 */
export async function readNext(
  { manager }: NatsClients,
  { name, subjects: [subject = ">"] }: Stream,
  position: number,
): Promise<StreamMessage | null> {
  const next = await manager.direct.getMessage(name, { seq: position + 1, next_by_subj: subject });
  if (!next) return null;
  const { seq, data, header: headers, time } = next;
  return { seq, subject: next.subject, data, headers, time, string: () => next.string() };
}
