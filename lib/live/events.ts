import type { Patch } from "@/lib/data/patch";
import type { MeshRecord } from "@/lib/model/record";
import type { Summary } from "./summary";

/** A record's arrival (no `before`), removal (no `after`) or update. */
export interface Change {
  /** Rises with every change in one index. A viewer does not see those above its tier. */
  seq: number;
  before: MeshRecord | null;
  after: MeshRecord | null;
}

/** A whole picture: the answer of `/api/v1/summary`. */
export interface Snapshot {
  position: string;
  summary: Summary;
  /** Names this state of the summary. */
  revision: string;
}

/** The data of each event of `/api/v1/events`. `type` is also the event's name. */
export type LiveEvent =
  /** First on every stream that is not a `reset`. `position` is where the stream continues from. */
  | { type: "hello"; position: string }
  /** Every change after `from`, up to and including `position`. */
  | { type: "changes"; from: string; position: string; changes: Change[] }
  /** The whole summary. Every stream has one near its start. */
  | ({ type: "summary" } & Omit<Snapshot, "position">)
  /** How the summary has changed since the revision `from`. */
  | { type: "patch"; from: string; revision: string; patch: Patch }
  /** The changes since the viewer's position are not kept: reload lists and go on from here. */
  | ({ type: "reset" } & Snapshot)
  /** Sent every `PING_MS`, so that both ends notice a dead connection. */
  | { type: "ping" };

export const EVENT_TYPES = ["hello", "changes", "summary", "patch", "reset", "ping"] as const;
export const PING_MS = 15_000;

/** A position, and an SSE id, is `EPOCH.SEQ`. The epoch changes when the index is rebuilt. */
export function parsePosition(position: string): { epoch: string; seq: number } | null {
  const [, epoch, seq] = /^(\w+)\.(\d{1,15})$/.exec(position) ?? [];
  return epoch === undefined ? null : { epoch, seq: Number(seq) };
}
