import type { FlagOrClaim } from "@/lib/api/triage";
import { groupsOf } from "@/lib/data/groups";
import { closes } from "@/lib/model/triage";
import type { Delivery } from "@/server/journal/delivery";
import type { EventOf } from "@/server/journal/event";
import { rowDigest } from "@/server/journal/triage-rows";
import type { Reader } from "@/server/queries/reader";
import { agentsTime, type CommandContext } from "./context";
import { type RowPlace, rowPlacesOf } from "./row-places";

/** An agent's database is locked for no more than this many rows at a time. */
const ROWS_AT_ONCE = 500;

/** The triage state of a flag or a claim. Undefined if it is open and has no note. */
type TriageState = EventOf<"debt.triaged">["items"][number]["was"];

interface StateChange {
  record: FlagOrClaim;
  state: TriageState;
}

/** The change to one record's rows in one agent's database. */
interface RowChange extends RowPlace {
  kind: FlagOrClaim["kind"];
  digest: string;
  values: { done: boolean; at: string | null; note: string | null };
}

/** A record's present state, which an undo restores. */
export function triageStateOf(record: FlagOrClaim): TriageState {
  const { triage, note } = record;
  // A state that the agent set has no journal entry.
  const unrecorded = { entry: null, until: null, duplicateOf: null, note };
  if (triage) return { ...triage, note };
  if (record.kind === "flags" && record.resolved)
    return { action: "resolve", at: record.resolvedAt, ...unrecorded };
  if (record.kind === "claims" && record.verified)
    return { action: "verify", at: record.verifiedAt, ...unrecorded };
  return note === null ? undefined : { action: "reopen", at: null, ...unrecorded };
}

/** Whether an agent's row can hold a state. Other states are kept only in the journal. */
function showsInRow({ kind }: FlagOrClaim, state: TriageState): boolean {
  const action = state?.action;
  return kind === "flags" ? closes(action) : action === "verify" || action === "refute";
}

function rowChangesOf(reader: Reader, { record, state }: StateChange): RowChange[] {
  if (!showsInRow(record, state) && !showsInRow(record, triageStateOf(record))) return [];
  const { kind } = record;
  const digest =
    kind === "flags" ? rowDigest(record.text) : rowDigest(record.session ?? "", record.key);

  const isRefuted = state?.action === "refute";
  const done = showsInRow(record, state) && !isRefuted;
  const values = {
    done,
    at: done ? (state?.at ?? null) : null,
    note: isRefuted ? `Refuted: ${state.note ?? ""}` : (state?.note ?? null),
  };
  return rowPlacesOf(reader, record).map((place) => ({ ...place, kind, digest, values }));
}

type Chunk = [RowChange, ...RowChange[]];

/** Rows with the same digest stay in one chunk, since a write changes all of them or none. */
function chunksOf(sortedByDigest: RowChange[]): Chunk[] {
  const chunks: Chunk[] = [];
  for (const change of sortedByDigest) {
    const last = chunks.at(-1);
    if (last && (last.length < ROWS_AT_ONCE || last.at(-1)?.digest === change.digest))
      last.push(change);
    else chunks.push([change]);
  }
  return chunks;
}

function deliveryOf(context: CommandContext, chunk: Chunk): Delivery {
  const [{ database, kind }] = chunk;
  const changes = groupsOf(chunk, ({ values }) => JSON.stringify(values)).map((alike) => {
    const [{ values }] = alike;
    const rows = alike.flatMap(({ filenames, digest }) =>
      filenames.map((filename): [string, string] => [filename, digest]),
    );
    return { ...values, at: values.at && agentsTime(context, Date.parse(values.at)), rows };
  });
  return { type: "write", agent: null, database, write: { type: "triage", kind, changes } };
}

/** The writes that bring agents' rows to new states. A record that is only in a file has none. */
export function triageDeliveries(context: CommandContext, changes: StateChange[]): Delivery[] {
  const rowChanges = changes
    .flatMap((change) => rowChangesOf(context.reader, change))
    .sort((a, b) => a.digest.localeCompare(b.digest));
  return groupsOf(rowChanges, ({ database, kind }) => `${kind} ${database}`)
    .flatMap(chunksOf)
    .map((chunk) => deliveryOf(context, chunk));
}
