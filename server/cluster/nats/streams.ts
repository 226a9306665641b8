import { randomUUID } from "node:crypto";
import {
  JetStreamApiCodes,
  JetStreamApiError,
  type StreamConfig,
  type StreamInfo,
} from "@nats-io/jetstream";
import type { NatsClients } from "./connect";
import { ELECTION_MS, retryFor } from "./retry";

export type Stream = Pick<StreamConfig, "name" | "subjects"> & Partial<StreamConfig>;

export const SUBJECTS = {
  journal: "compositor.journal",
  signingKey: "compositor.signing-key",
  publicKey: "compositor.public-key",
  report: (key: string) => `compositor.reports.${key}`,
  facts: (host: string) => `compositor.facts.${host}`,
  orders: (host: string) => `compositor.host.${host}.orders`,
  /** Each host answers under a subject of its own, so its login needs to publish nowhere else. */
  answer: (host: string) => `_INBOX.replica.${host}.${randomUUID()}`,
  resend: (host: string) => `compositor.host.${host}.resend`,
  /**
   * A running collector answers any request here, which shows that its name is taken. Collectors of
   * earlier releases listen on `roll`, so the subject keeps that name.
   */
  ping: (host: string) => `compositor.host.${host}.roll`,
};

export const JOURNAL: Stream = {
  name: "COMPOSITOR_JOURNAL",
  subjects: [SUBJECTS.journal],
  deny_delete: true,
  deny_purge: true,
};

export const SIGNING_KEY: Stream = { name: "COMPOSITOR_KEY", subjects: [SUBJECTS.signingKey] };

/** Each report has its own subject, so a heartbeat replaces the one before it. */
export const REPORTS: Stream = {
  name: "COMPOSITOR_REPORTS",
  subjects: [SUBJECTS.report("*")],
  max_msgs_per_subject: 1,
};

/** Each host has its own subject. Its collector purges the messages before its latest snapshot. */
export const FACTS: Stream = { name: "COMPOSITOR_FACTS", subjects: [SUBJECTS.facts("*")] };

function isApiError(error: unknown, code: number): boolean {
  return error instanceof JetStreamApiError && error.code === code;
}

export function isWrongLastSequence(error: unknown): boolean {
  return isApiError(error, JetStreamApiCodes.StreamWrongLastSequence);
}

/**
 * Creates a stream if it is missing, with a random description as its identity. An existing stream
 * is left as it is, so that an operator can change its limits and placement.
 */
export async function ensureStream(
  { manager, copies }: NatsClients,
  stream: Stream,
): Promise<StreamInfo> {
  try {
    return await manager.streams.info(stream.name);
  } catch (error) {
    if (!isApiError(error, JetStreamApiCodes.StreamNotFound)) throw error;
    return manager.streams.add({
      ...stream,
      allow_direct: true,
      num_replicas: copies,
      description: randomUUID(),
    });
  }
}

/**
 * Tells a stream apart from an earlier one of the same name, whose positions do not apply to it.
 */
export function identityOf({ config }: StreamInfo): string {
  return config.description ?? "";
}

/** Gives a stream a new identity, so that every replica reads it again from its start. */
export function renewIdentity({ manager }: NatsClients, { name }: Stream): Promise<StreamInfo> {
  return manager.streams.update(name, { description: randomUUID() });
}

/** Publishes unless the subject has a message, and resolves to the message that it then holds. */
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
