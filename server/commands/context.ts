import { DateTime } from "luxon";
import { Refusal } from "@/lib/errors/refusal";
import { kindInfoOf } from "@/lib/model/catalogue";
import type { Kind, RecordOf } from "@/lib/model/record";
import { byId } from "@/server/index/select";
import type { Journal } from "@/server/journal/journal";
import type { Settings } from "@/server/platform/settings";
import type { Engine } from "@/server/queries/engine";
import type { Reader } from "@/server/queries/reader";
import type { Numbering } from "./numbering";
import type { Rules } from "./rules";
import type { FirstApprovals } from "./two-operators";

/**
 * What a command works with. A command only records its deliveries, except that a pause acts first.
 */
export interface CommandContext extends Pick<Engine, "pauses" | "catchUpLater"> {
  /** The full audience's reader. */
  reader: Reader;
  journal: Journal;
  settings: Settings;
  numbering: Numbering;
  rules: Rules;
  firstApprovals: FirstApprovals;
  /** Every source has been read, and the index is being kept up to date. */
  isIndexed: () => boolean;
}

export function recordOr404<K extends Kind>(
  { reader }: Pick<CommandContext, "reader">,
  kind: K,
  id: string,
): RecordOf<K> {
  const record = byId(reader, kind, id);
  if (record) return record;
  throw new Refusal(404, `There is no ${kindInfoOf(kind).noun[0]} with the id "${id}".`);
}

/** A time, by default the present, in the format of the agents' tables, where times are compared as text. */
export function agentsTime({ settings }: CommandContext, at = Date.now()): string {
  return DateTime.fromMillis(at)
    .setZone(settings.timezone)
    .toFormat("yyyy-MM-dd'T'HH:mm:ss", { locale: "en" });
}
