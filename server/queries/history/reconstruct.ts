import type { HistoryPart, ObservedState, PastFigure } from "@/lib/history/model";
import { linksOf } from "@/lib/history/replay";
import { stands } from "@/lib/history/states";
import { OUTSTANDING } from "@/lib/list/moments";
import type { Link } from "@/lib/live/summary";
import { titleOf } from "@/lib/model/catalogue";
import type { Kind, RecordOf } from "@/lib/model/record";
import { dayIn, inZone, isAfter, startOfDay } from "@/lib/time/days";
import { momentOf } from "@/lib/time/moment";
import { timezoneOf } from "@/server/index/file";
import { select } from "@/server/index/select";
import { linksUntil } from "@/server/queries/links";
import type { Reader } from "@/server/queries/reader";
import { countOf } from "@/server/queries/total";

function noDataFor(reader: Reader, kind: Kind): HistoryPart<never> | null {
  if (reader.get(`SELECT 1 FROM ${kind} LIMIT 1`)) return null;
  return { basis: "none", why: reader.seesAll ? "none is on record" : "none is open to you" };
}

/** Like `noDataFor`. A message that is only a file does not say whether it was processed. */
export function noFigureFor(reader: Reader, figure: PastFigure): HistoryPart<never> | null {
  const isKind = figure === "messages" || figure === "decisions";
  const none = noDataFor(reader, isKind ? figure : OUTSTANDING[figure].kind);
  if (none || figure !== "backlog") return none;
  return reader.get("SELECT 1 FROM messages WHERE processed IN (0, 1) LIMIT 1")
    ? null
    : { basis: "none", why: "no message says whether it was processed" };
}

/** The list of the records that a figure counts at a past moment. */
export function listAt(
  reader: Reader,
  figure: PastFigure,
  at: string,
): { kind: Kind; query: string } {
  const moment = inZone(at, timezoneOf(reader));
  if (figure === "messages" || figure === "decisions")
    return { kind: figure, query: new URLSearchParams({ asOf: moment }).toString() };
  return {
    kind: OUTSTANDING[figure].kind,
    query: new URLSearchParams({ openAt: moment, "at.missing": "false" }).toString(),
  };
}

/** Reconstructs a count at a past moment from the timestamps of the records that exist now. */
export function countAt(reader: Reader, figure: PastFigure, at: string): HistoryPart<number> {
  const { kind, query } = listAt(reader, figure, at);
  const where = (filters: string): number => countOf(reader, kind, filters);
  const zone = timezoneOf(reader);
  const moment = encodeURIComponent(inZone(at, zone));
  const today = dayIn(at, zone);
  const ofToday = `dateOnly=true&at=${today}`;

  function uncertainCounts(): { untimed: number; sameDay: number } {
    if (figure === "messages" || figure === "decisions")
      return { untimed: where("at.missing=true"), sameDay: where(ofToday) };
    const { done, doneAt } = OUTSTANDING[figure];
    return {
      untimed:
        where(`asOf=${moment}&${done}=true&${doneAt}.missing=true`) +
        where(`openAt=${moment}&at.missing=true`),
      sameDay: where(ofToday) + where(`asOf=${moment}&${done}=true&${doneAt}=${today}`),
    };
  }
  return (
    noFigureFor(reader, figure) ?? {
      basis: "reconstructed",
      value: where(query),
      ...uncertainCounts(),
    }
  );
}

/** The links of the messages that had surely been sent by a moment. */
export function linksAt(reader: Reader, at: string): Link[] {
  // Subtract the messages that have only that day's date. They are stored at midnight in UTC, which
  // can be before the moment, although they may have been sent after it.
  const today = `${dayIn(at, timezoneOf(reader))}T00:00:00.000Z`;
  const unsure = linksOf(
    select(reader, "messages", "WHERE dateOnly = 1 AND +at >= ? AND +at <= ?", today, at),
  );
  return linksUntil(reader, at).flatMap((link) => {
    const same = unsure.find(({ from, to }) => from === link.from && to === link.to);
    const messages = link.messages - (same?.messages ?? 0);
    return messages > 0 ? { ...link, messages } : [];
  });
}

function closedAt(record: RecordOf<"gates" | "approvals">): string | null {
  if (record.kind === "gates") {
    return record.resolvedAt ?? (record.status === "timed-out" ? record.timeoutAt : null);
  }
  // A halt counts as open for as long as the agent kept repeating it, even after a verdict.
  if (record.type === "halt")
    return [record.outcome?.at, record.lastAt].filter(Boolean).sort().at(-1) ?? null;
  return record.outcome?.at ?? (record.status === "expired" ? record.deadline : null);
}

/** The gates or requests that had begun by a moment and had not yet closed. */
export function waitingAt(
  reader: Reader,
  kind: "gates" | "approvals",
  at: string,
): HistoryPart<ObservedState[]> {
  const zone = timezoneOf(reader);
  // Dates alone are stored at midnight in UTC, so one more day is read.
  const end = startOfDay(dayIn(at, zone), zone, 2);
  const dated = select(reader, kind, "WHERE at < ? ORDER BY at", end);
  const begun = dated.filter((record) => isAfter(momentOf(record), at, zone) === false);
  const value = begun
    .filter((record) => stands(record) || isAfter(closedAt(record), at, zone))
    .map((record) => ({
      kind,
      id: record.id,
      agent: record.agent,
      title: titleOf(record),
      state: kind === "gates" ? "waiting" : "pending",
      since: record.at,
    }));
  const closings = begun.filter((record) => !stands(record)).map(closedAt);
  const mayHaveWaited = select(reader, kind, "WHERE at IS NULL").filter(
    (record) => stands(record) || isAfter(closedAt(record), at, zone) !== false,
  );
  const untimed = closings.filter((time) => time === null).length + mayHaveWaited.length;
  const sameDay = [...dated.map(momentOf), ...closings].filter(
    (time) => time !== null && isAfter(time, at, zone) === null,
  ).length;
  return noDataFor(reader, kind) ?? { basis: "reconstructed", value, untimed, sameDay };
}
