import { statSync } from "node:fs";
import { basename, join } from "node:path";
import { emptySlice, type RunSlice } from "@/lib/runs/slice";
import { counted } from "@/lib/text/words";
import type { Stamp } from "@/server/platform/file-stamp";
import { stored } from "@/server/platform/sql";
import type { ChangeBatch, Fact, FactStore, Part, Site } from "@/server/sources/batch";
import { replaceBatch, upsertBatch } from "@/server/sources/diff";
import { skippedFact } from "@/server/sources/notices";
import { readLine } from "./events";
import { readLines } from "./lines";
import { callsSeenIn } from "./owner";
import { fillSlice, pendingAfter, type PendingUse } from "./slice";
import { SLICE_KEY } from "./totals";

/** How far a transcript has been read. It is kept as the stamp of the file's part. */
export interface TranscriptBookmark {
  stamp: string;
  identity: string;
  size: number;
  /** The start of the last slice, which is read again whenever the file grows. */
  offset: number;
  /** The time of the last line before `offset`, and how the run stood there. */
  last: number;
  ending: RunSlice["ending"];
  /** The tool calls that had no result at `offset`. */
  pending: PendingUse[];
  /** The number of lines before `offset` that were not understood. */
  skipped: number;
  cwd: string | null;
  agent: string | null;
}

/** A run's own file is `PROJECT/SESSION.jsonl`. Its subagents' are below `PROJECT/SESSION/subagents`. */
export function sessionOfPath(path: string): Pick<RunSlice, "session" | "from"> {
  const parent = /([^/]+)\/subagents\//.exec(path)?.[1];
  return parent
    ? { session: parent, from: "subagent" }
    : { session: basename(path, ".jsonl"), from: "transcript" };
}

/**
 * Reads the next slice of a transcript. Returns its batch, and whether there is more to read, or
 * null if the file is as it was.
 */
export function readNextSlice(
  part: Part,
  stamp: Stamp,
  factStore: FactStore,
  siteAt: (cwd: string) => Site | null,
): { batch: ChangeBatch; more: boolean } | null {
  const siteOfCwd = (cwd: string | null): Site | null => (cwd === null ? null : siteAt(cwd));
  const saved = stored<TranscriptBookmark | null>(factStore.find(part)?.stamp || "null");
  const isSameFile = saved?.identity === stamp.identity && saved.size <= stamp.size;
  const known = isSameFile && saved.agent === (siteOfCwd(saved.cwd)?.owner ?? null) ? saved : null;
  if (known?.stamp === stamp.text) return null;

  const { offset = 0, last = 0, ending = null, pending = [], skipped: before = 0 } = known ?? {};
  const path = join(part.folder, part.path);
  const { session, from } = sessionOfPath(part.path);
  const { values, broken, next } = readLines(path, offset);
  const lines = values.flatMap((value) => readLine(value, session) ?? []);
  const skipped = before + broken + values.length - lines.length;
  const cwd = known?.cwd ?? lines.find((line) => line.cwd !== null)?.cwd ?? null;
  const site = siteOfCwd(cwd);
  const agent = site?.owner ?? null;
  const seen = site && callsSeenIn(site, session);
  const empty = {
    ...emptySlice({ session, from, agent, createdAt: statSync(path).birthtimeMs }),
    last,
    ending,
  };
  const slice = fillSlice(empty, lines, pending, (callId) => seen?.has(callId) ?? true);

  // A copy of the file, or the same file under another folder, has the same keys.
  const key = `${SLICE_KEY}${session} ${basename(part.path)} ${offset}`;
  const reasons = [
    skipped > 0 && `${counted(skipped, "line")} of this transcript could not be understood`,
    site && !seen && "The hook's log of this run cannot be read, so no missed call is noticed",
  ].filter(Boolean);
  const facts: Fact[] = [
    ...(slice.last > 0 ? [{ type: "run-slice", key, slice } as const] : []),
    ...(reasons.length > 0 ? [skippedFact(part, reasons.join(". "))] : []),
  ];
  const file = { identity: stamp.identity, size: stamp.size, cwd, agent };
  const bookmark: TranscriptBookmark =
    next === null
      ? { ...file, stamp: stamp.text, offset, last, ending, pending, skipped: before }
      : {
          ...file,
          stamp: "",
          offset: next,
          last: slice.last,
          ending: slice.ending,
          pending: pendingAfter(slice, pending),
          skipped,
        };
  const batch = (known ? upsertBatch : replaceBatch)(factStore, part, facts);
  return { batch: { ...batch, stamp: JSON.stringify(bookmark) }, more: next !== null };
}
