import { z } from "zod";
import { Patch } from "@/lib/data/patch";
import { MeshRecord } from "@/lib/model/record";
import { Summary } from "./summary";

/** A record's arrival (no `before`), removal (no `after`) or update. */
export const Change = z.object({
  /** Rises with every change in one index. A viewer sees gaps where changes are above its tier. */
  seq: z.number(),
  before: MeshRecord.nullable(),
  after: MeshRecord.nullable(),
});
export type Change = z.infer<typeof Change>;

/** The whole summary at one position: the answer of `/api/v1/summary`. */
export const Snapshot = z.object({
  position: z.string(),
  summary: Summary,
  /** Identifies this version of the summary. */
  revision: z.string(),
});
export type Snapshot = z.infer<typeof Snapshot>;

/** The data of each event of `/api/v1/events`. `type` is also the event's name. */
export const LiveEvent = z.union([
  /** Opens every stream that needs no `reset`. `position` is where the stream continues from. */
  z.object({ type: z.literal("hello"), position: z.string() }),
  /** Every change after `from`, up to and including `position`. */
  z.object({
    type: z.literal("changes"),
    from: z.string(),
    position: z.string(),
    changes: z.array(Change),
  }),
  /** The whole summary. Every stream has one near its start. */
  z.object({ type: z.literal("summary") }).extend(Snapshot.omit({ position: true }).shape),
  /** How the summary has changed since the revision `from`. */
  z.object({ type: z.literal("patch"), from: z.string(), revision: z.string(), patch: Patch }),
  /** The changes since the viewer's position are not kept: reload lists and go on from here. */
  z.object({ type: z.literal("reset") }).extend(Snapshot.shape),
  /** Sent every `PING_MS`, so that both ends notice a dead connection. */
  z.object({ type: z.literal("ping") }),
]);
export type LiveEvent = z.infer<typeof LiveEvent>;

export const EVENT_TYPES = ["hello", "changes", "summary", "patch", "reset", "ping"] as const;
export const PING_MS = 15_000;

/** A position, and an SSE id, is `EPOCH.SEQ`. The epoch changes when the index is rebuilt. */
export function parsePosition(position: string): { epoch: string; seq: number } | null {
  const [, epoch, seq] = /^(\w+)\.(\d{1,15})$/.exec(position) ?? [];
  return epoch === undefined ? null : { epoch, seq: Number(seq) };
}
