import type { Digest } from "@/lib/history/model";
import type { Kind } from "@/lib/model/record";
import { sumOf } from "@/lib/statistics/rate";
import { dayIn, inZone } from "@/lib/time/days";
import { timezoneOf } from "@/server/index/file";
import type { Reader } from "@/server/queries/reader";
import { countOf } from "@/server/queries/total";
import type { Observed } from "./recorder";

const FIGURES: [label: string, kind: Kind, time: string, filters?: Record<string, string>][] = [
  ["New requests", "approvals", "at"],
  ["Messages sent", "messages", "at"],
  ["Messages processed", "messages", "processedAt"],
  ["Decisions", "decisions", "at"],
  ["Flags raised", "flags", "at"],
  ["Flags resolved", "flags", "resolvedAt"],
  ["Claims made", "claims", "at"],
  ["Claims verified", "claims", "verifiedAt"],
  ["Gates opened", "gates", "at"],
  ["Actions", "actions", "at"],
  ["Failed runs", "runs", "at", { failed: "true" }],
  ["Incidents", "incidents", "at"],
  ["Lessons", "lessons", "at"],
  ["Read problems", "problems", "at"],
];

/** What has changed since a moment. */
export function digestSince(
  reader: Reader,
  observed: Observed | null,
  at: string,
  now: number,
): Digest {
  const zone = timezoneOf(reader);

  function laterFilter(kind: Kind, time: string): Record<string, string> {
    if (time === "at") return { since: inZone(at, zone) };
    // A list pages faster by `.from`, which is enough unless a record has only a date near `at`.
    const hasDates =
      countOf(reader, kind, `${time}=${dayIn(at, zone)}&${time}=${dayIn(at, "UTC")}`) > 0;
    return hasDates ? { doneSince: inZone(at, zone) } : { [`${time}.from`]: at };
  }

  const dated = reader.atomically(() =>
    FIGURES.map(([label, kind, time, filters]) => {
      const query = new URLSearchParams({ ...filters, ...laterFilter(kind, time) }).toString();
      return { label, kind, query, count: countOf(reader, kind, query) };
    }),
  );
  const start = Date.parse(at);
  return {
    at,
    dated,
    observed: observed && {
      spanMs: Math.max(0, now - start),
      watchedMs: sumOf(observed.watches, ({ began, ended }) =>
        Math.max(0, Date.parse(ended) - Math.max(start, Date.parse(began))),
      ),
      changes: observed.journal.all(
        "SELECT kind, count(*) count FROM states WHERE witnessed AND at >= ? GROUP BY 1 ORDER BY 2 DESC",
        at,
      ),
    },
  };
}
