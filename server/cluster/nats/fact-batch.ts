import { headers, type MsgHdrs } from "@nats-io/transport-node";
import { z } from "zod";
import { Origin, Tier } from "@/lib/model/base";
import type { Bus } from "./connect";

const LARGEST_MESSAGE = 128 * 1024;
const ROOM_FOR_HEADERS = 512;
const MOST_PIECES = 100_000;
const PIECE = "Compositor-Piece";

/**
 * What a collector publishes. It states how things are, so taking it twice does no harm. One with
 * no batches is a heartbeat.
 */
export const FactBatch = z.object({
  /** Names the collector's ledger. A new one starts from nothing. */
  ledger: z.string(),
  /** Rises with each parcel that has news, and may skip. */
  number: z.number(),
  /** The last that the stream is known to have. A reader that lacks it has missed something. */
  after: z.number(),
  /** `opens`: all that the host has is restated from here on. `retired`: forget the host. */
  mark: z.enum(["opens", "leaves", "retired"]).optional(),
  runDir: z.string(),
  heartbeatMs: z.number().positive(),
  /** The most closed tier that leaves the host. */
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

export function messageLimitOf({ nats }: Bus): number {
  return Math.min(LARGEST_MESSAGE, (nats.info?.max_payload ?? Infinity) - ROOM_FOR_HEADERS);
}

export interface Piece {
  data: Uint8Array;
  headers?: MsgHdrs;
}

/** One message, unless a single fact is over the limit. */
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
  /** The parcel that this message ends, or null. Throws if that is no parcel. */
  add: (host: string, message: Piece & { seq: number }) => FactBatch | null;
  /** Where the earliest unfinished parcel begins. */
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
