import { DateTime } from "luxon";
import type { CheckAnswer } from "@/lib/api/hook";
import { Refusal } from "@/lib/errors/refusal";
import type { Kind, RecordOf } from "@/lib/model/record";
import { byId } from "@/server/index/select";
import type { Journal } from "@/server/journal/journal";
import type { StoredPin } from "@/server/journal/pins";
import type { Settings } from "@/server/platform/settings";
import type { Engine } from "@/server/queries/engine";
import type { Reader } from "@/server/queries/reader";
import type { LastBudgetChangeOf } from "./budget";
import type { DeliveryQueue } from "./delivery/queue";
import type { Numbering } from "./numbering";
import type { Rules } from "./rules";
import type { FirstApprovals } from "./two-operators";
import type { LastVerdictOf } from "./verdict";

/**
 * What a command works with. A command is a function that takes this as its first argument. It
 * records its event in the journal, and then waits for the delivery queue's first try at any
 * deliveries. Only a pause takes effect before it is recorded.
 */
export interface CommandContext extends Pick<Engine, "pauses" | "catchUp" | "catchUpLater"> {
  /** Reads the index, with every tier visible. */
  reader: Reader;
  journal: Journal;
  settings: Settings;
  deliveryQueue: DeliveryQueue;
  /** Every source has been read, and the index is being kept up to date. */
  isIndexed: () => boolean;
  /** The hosts and folders that are only partly in the index, and are still waited for. */
  loadingPlaces: () => string[];
  /**
   * Runs one change to flags or claims at a time, and then waits for the index to show it. Each
   * change reads from the index the states that it replaces.
   */
  oneTriageAtATime: <T>(record: () => Promise<T>) => Promise<T>;

  // The rest is read from the journal, since the index can be a moment behind.
  numbering: Numbering;
  rules: Rules;
  firstApprovals: FirstApprovals;
  lastVerdictOf: LastVerdictOf;
  lastBudgetChangeOf: LastBudgetChangeOf;
  /** The pins that have not been removed. */
  pins: () => StoredPin[];
  /** The names whose key has been revoked, and that have no new one. */
  revokedKeys: ReadonlySet<string>;
  /** Who acknowledged each incident, by its id. */
  acknowledgers: ReadonlyMap<string, string>;
  /**
   * The text that operators have sent into a running session, as the hook gives it to the model.
   */
  runMessagesFor: (session: string) => CheckAnswer["words"];
}

export function assertNotReadOnly({ readOnly }: Settings): void {
  if (readOnly) throw new Refusal(403, "Compositor was started with --read-only.");
}

/** Refuses an end time that has passed. Null stands for no end. */
export function assertNotPast(until: string | null): void {
  if (until !== null && Date.parse(until) <= Date.now())
    throw new Refusal(400, "That time has passed.");
}

/** Whether the index is up to date, and no host or folder is still being loaded into it. */
export function isIndexWhole({ isIndexed, loadingPlaces }: CommandContext): boolean {
  return isIndexed() && loadingPlaces().length === 0;
}

/** The record that a command has just made or changed, once the index shows it. */
export async function recordOnceIndexed<K extends Kind>(
  { reader, catchUp }: CommandContext,
  kind: K,
  id: string,
): Promise<RecordOf<K>> {
  await catchUp();
  const record = byId(reader, kind, id);
  if (record) return record;
  throw new Refusal(503, `It is recorded as ${id}, but the index is behind. Do not send it again.`);
}

/** Formats a time as the agents' tables do, since they compare times as text. */
export function agentsTime({ settings }: CommandContext, at = Date.now()): string {
  return DateTime.fromMillis(at)
    .setZone(settings.timezone)
    .toFormat("yyyy-MM-dd'T'HH:mm:ss", { locale: "en" });
}
