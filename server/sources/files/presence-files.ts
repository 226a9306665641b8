import type { Runtime } from "@/lib/model/kinds/agents";
import { type Fields, isObject } from "@/server/platform/fields";
import type { Fact, StatusFile } from "@/server/sources/batch";
import { repeatedKeyNumberer } from "@/server/sources/diff";
import { readAction, readBudget } from "@/server/sources/values/autonomy";
import type { Row } from "@/server/sources/values/draft";
import { partiesIn } from "@/server/sources/values/envelope";
import { readReportedBlocks } from "@/server/sources/values/psychometrics";

/**
 * Ranks a budget or an action from a status file below the same record from the agent's database.
 */
const PUBLISHED_RANK = 5;

/** Infers the runtime from a report's shape, since no report names its runtime. */
function runtimeThatWrites(fields: Fields): Runtime | null {
  if (fields.raw("activation") !== null) return "meshd";
  if (fields.raw("schedule.cron_interval_min") !== null) return "script";
  if (fields.raw("payload.sync_ready") === null) return null;
  // agentd and the script both write this heartbeat, but agentd's lists no capabilities and has a
  // time offset such as -0500.
  const hasOffset = /[+-]\d{4}$/.test(fields.text("timestamp") ?? "");
  return hasOffset && fields.list("from.capabilities").length === 0 ? "agentd" : "script";
}

/**
 * Reads a heartbeat or a mesh-state file. Its age comes from the timestamp inside, since a git
 * checkout resets the file's mtime.
 */
export function readPresence(
  fields: Fields,
  nameInFilename: string,
  known: Pick<StatusFile, "runtime" | "complaint"> = {},
): Fact[] {
  const name = partiesIn(fields, "agent_id", "from")[0] ?? nameInFilename;
  const at = fields.moment("timestamp");
  if (at === null) throw new Error(fields.caveats[0] ?? "it has no timestamp");

  const schedule = {
    intervalMinutes: fields.number("schedule.cron_interval_min"),
    lastSync: fields.moment("schedule.last_sync", "last_sync"),
    nextExpected: fields.moment("schedule.next_expected"),
  };
  const report: StatusFile = {
    name,
    at,
    host: fields.text("from.hostname", "hostname"),
    autonomous: fields.flag("schedule.autonomous"),
    schedule: Object.values(schedule).some((value) => value !== null) ? schedule : null,
    backlog: fields.count("transport.unprocessed"),
    schemaVersion: fields.number("schema_version"),
    runtime: runtimeThatWrites(fields),
    caveats: fields.caveats,
    ...known,
  };

  const rowsOf = (...names: string[]): Row[] =>
    fields
      .list(...names)
      .filter((value) => isObject(value) && Object.keys(value).length > 0)
      .map((value) => ({ ...fields.of(value), owner: name, facets: [] }));
  const published = [
    ...rowsOf("autonomy_budget", "trust_budget").map((row) => readBudget(row, at)),
    ...rowsOf("recent_actions").map(readAction),
  ];
  return [
    { type: "report", key: "report", report },
    ...readReportedBlocks(fields, name, at),
    ...published.map((fact) => ({ ...fact, rank: PUBLISHED_RANK })).map(repeatedKeyNumberer()),
  ];
}
