import { titleOf } from "@/lib/catalogue";
import type { Part, Reading, Total } from "@/lib/history/model";
import { stands } from "@/lib/history/states";
import type { Kind, RecordOf } from "@/lib/model/record";
import { count, select } from "@/server/index/select";
import type { Reader } from "@/server/queries/reader";
import { OUTSTANDING } from "./totals";

function nothingOf(reader: Reader, kind: Kind): Part<never> | null {
  const any = reader.get(`SELECT 1 FROM ${kind} LIMIT 1`);
  return any ? null : { basis: "none", why: "none is on record" };
}

export function arrivedBy(reader: Reader, kind: Kind, at: string): Part<number> {
  const value = count(reader, kind, "WHERE at <= ?", at);
  const untimed = count(reader, kind, "WHERE at IS NULL");
  return nothingOf(reader, kind) ?? { basis: "reconstructed", value, untimed };
}

export function outstandingAt(reader: Reader, total: Total, at: string): Part<number> {
  const { kind, done, doneAt } = OUTSTANDING[total];
  const where = (test: string, ...params: string[]): number =>
    count(reader, kind, `WHERE ${test}`, ...params);
  return (
    nothingOf(reader, kind) ?? {
      basis: "reconstructed",
      value:
        where(`${done} = 0 AND +at <= ?`, at) +
        where(`${doneAt} > ? AND +${done} = 1 AND +at <= ?`, at, at),
      untimed:
        where(`${doneAt} IS NULL AND +${done} = 1 AND +at <= ?`, at) +
        where(`at IS NULL AND (+${done} = 0 OR +${doneAt} > ?)`, at),
    }
  );
}

function closedAt(record: RecordOf<"gates" | "approvals">): string | null {
  if (record.kind === "gates") {
    return record.resolvedAt ?? (record.status === "timed-out" ? record.timeoutAt : null);
  }
  return record.outcome?.at ?? (record.status === "expired" ? record.deadline : null);
}

/** The gates or requests that had begun by a moment and had not yet closed. */
export function waitingAt(
  reader: Reader,
  kind: "gates" | "approvals",
  at: string,
): Part<Reading[]> {
  const begun = select(reader, kind, "WHERE at <= ? ORDER BY at", at);
  const value = begun
    .filter((record) => stands(record) || (closedAt(record) ?? "") > at)
    .map((record) => ({
      kind,
      id: record.id,
      agent: record.agent,
      title: titleOf(record),
      state: kind === "gates" ? "waiting" : "pending",
      since: record.at,
    }));
  const untimed = begun.filter((record) => !stands(record) && closedAt(record) === null).length;
  return nothingOf(reader, kind) ?? { basis: "reconstructed", value, untimed };
}
