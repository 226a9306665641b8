import { headers, type MsgHdrs } from "@nats-io/transport-node";
import { z } from "zod";
import { Origin, Tier } from "@/lib/model/base";
import type { NatsClients } from "./connect";

const LARGEST_MESSAGE = 128 * 1024;
const MOST_PIECES = 100_000;
const PIECE = "Compositor-Piece";

/**
 * What a collector publishes. It holds current facts, so applying it twice does no harm. A fact
 * batch with no `batches` is a heartbeat.
 */
export const FactBatch = z.object({
  /** The random id of the collector's fact store. It changes when the store is created anew. */
  ledger: z.string(),
  /** Rises with each fact batch that is not just a heartbeat, and may skip numbers. */
  number: z.number(),
  /**
   * The last number that the stream confirmed. A reader that has not seen it has missed a batch.
   */
  after: z.number(),
  /**
   * `opens`: a snapshot of all the host's facts begins here. `leaves`: the collector is stopping.
   * `retired`: forget the host.
   */
  mark: z.enum(["opens", "leaves", "retired"]).optional(),
  /** A snapshot is under way. Collectors of release 0.1.0 send neither this nor `behind`. */
  partial: z.literal(true).optional(),
  /** What changed before a start, or during an outage, is still being sent. */
  behind: z.literal(true).optional(),
  runDir: z.string(),
  heartbeatMs: z.number().positive(),
  /** The strictest tier that leaves the host. */
  shares: Tier,
  batches: z.array(
    z.object({
      part: Origin.extend({ root: z.string(), owner: z.string().nullable() }),
      upserts: z.array(z.unknown()),
      removals: z.array(z.string()),
      failed: z.literal(true).optional(),
      gone: z.literal(true).optional(),
    }),
  ),
});
export type FactBatch = z.infer<typeof FactBatch>;

export function messageLimitOf(bus: NatsClients): number {
  return Math.min(LARGEST_MESSAGE, bus.mostBytes());
}

export interface Piece {
  data: Uint8Array;
  headers?: MsgHdrs;
}

/**
 * Splits a fact batch into NATS messages. It needs several only if a single fact is over the limit.
 */
export function piecesOf(factBatch: FactBatch, limit: number): Piece[] {
  const bytes = Buffer.from(JSON.stringify(factBatch));
  const total = Math.ceil(bytes.length / limit);
  if (total === 1) return [{ data: bytes }];
  return Array.from({ length: total }, (_, place) => {
    const labels = headers();
    labels.set(PIECE, `${factBatch.ledger}.${factBatch.number} ${place} ${total}`);
    return { data: bytes.subarray(place * limit, (place + 1) * limit), headers: labels };
  });
}

export interface Assembler {
  /**
   * Returns the fact batch that this message completes, or null. Throws if the batch is malformed.
   */
  add: (host: string, message: Piece & { seq: number }) => FactBatch | null;
  /** The stream position at which the earliest incomplete fact batch begins. */
  earliest: () => number;
}

export function openAssembler(): Assembler {
  const unfinished = new Map<string, { name: string; seq: number; pieces: Uint8Array[] }>();
  const parse = (pieces: Uint8Array[]): FactBatch =>
    FactBatch.parse(JSON.parse(Buffer.concat(pieces).toString()));

  return {
    add(host, { data, headers: labels, seq }) {
      const [name = "", place, total] = labels?.get(PIECE).split(" ") ?? [];
      const earlier = unfinished.get(host);
      unfinished.delete(host);
      if (name === "") return parse([data]);
      const factBatch = earlier?.name === name ? earlier : { name, seq, pieces: [] };
      if (Number(place) === factBatch.pieces.length) factBatch.pieces.push(data);
      if (factBatch.pieces.length === Number(total)) return parse(factBatch.pieces);
      if (factBatch.pieces.length < MOST_PIECES) unfinished.set(host, factBatch);
      return null;
    },
    earliest: () => Math.min(...[...unfinished.values()].map(({ seq }) => seq)),
  };
}
