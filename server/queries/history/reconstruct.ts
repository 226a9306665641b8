import type { HistoryPart, ObservedState, TotalName } from "@/lib/history/model";
import { stands } from "@/lib/history/states";
import { titleOf } from "@/lib/model/catalogue";
import type { Kind, RecordOf } from "@/lib/model/record";
import { select } from "@/server/index/select";
import type { Reader } from "@/server/queries/reader";
import { countOf } from "@/server/queries/total";
import { OUTSTANDING } from "./totals";

function nothingOf(reader: Reader, kind: Kind): HistoryPart<never> | null {
  const any = reader.get(`SELECT 1 FROM ${kind} LIMIT 1`);
  return any ? null : { basis: "none", why: "none is on record" };
}

/** Adds a millisecond, the finest unit of stored times, so that `at.below` includes `at` itself. */
function justAfter(at: string): string {
  return new Date(Date.parse(at) + 1).toISOString();
}

export function arrivedBy(reader: Reader, kind: Kind, at: string): HistoryPart<number> {
  const value = countOf(reader, kind, `at.below=${justAfter(at)}`);
  const untimed = countOf(reader, kind, "at.missing=true");
  return nothingOf(reader, kind) ?? { basis: "reconstructed", value, untimed };
}

export function outstandingAt(reader: Reader, total: TotalName, at: string): HistoryPart<number> {
  const { kind, done, doneAt } = OUTSTANDING[total];
  const where = (...tests: string[]): number => countOf(reader, kind, tests.join("&"));
  const [begun, open] = [`at.below=${justAfter(at)}`, `${done}=false`];
  const doneLater = `${done}=true&${doneAt}.from=${justAfter(at)}`;
  return (
    nothingOf(reader, kind) ?? {
      basis: "reconstructed",
      value: where(begun, open) + where(begun, doneLater),
      untimed:
        where(begun, `${done}=true&${doneAt}.missing=true`) +
        where("at.missing=true", open) +
        where("at.missing=true", doneLater),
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
): HistoryPart<ObservedState[]> {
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
