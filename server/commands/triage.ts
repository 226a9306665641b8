import { join } from "node:path";
import { setImmediate as yieldTurn } from "node:timers/promises";
import type { TriageBody, Triaged } from "@/lib/api/triage";
import { groupBy } from "@/lib/data/groups";
import { Refusal } from "@/lib/errors/refusal";
import type { Claim } from "@/lib/model/kinds/claims";
import type { Flag } from "@/lib/model/kinds/flags";
import { closes, TRIAGE_WORDS, type TriageAction } from "@/lib/model/triage";
import { counted } from "@/lib/text/words";
import { DAY, momentAfter } from "@/lib/time/moment";
import { currentIds, hasId, otherIdsOf } from "@/server/index/other-ids";
import { select } from "@/server/index/select";
import type { Delivery } from "@/server/journal/delivery";
import { entryOf, type JournalEntry, linksAfter } from "@/server/journal/entry";
import type { EventOf } from "@/server/journal/event";
import { stored } from "@/server/platform/sql";
import type { Reader } from "@/server/queries/reader";
import { handOversIn } from "@/server/queries/triage/dependents";
import { agentsTime, assertNotPast, type CommandContext } from "./context";
import { carryOut } from "./deliveries";
import { rowDigest } from "./delivery/write-statements";

type Debt = Flag | Claim;
type Item = EventOf<"debt.triaged">["items"][number];
type State = Item["was"];
type Recorded = [entry: JournalEntry, counts: Pick<Triaged, "changed" | "unchanged">];

/** An agent's database is locked for no more than this many rows at a time. */
const ROWS_AT_ONCE = 500;
/** After looking up this many records, other commands get a turn. */
const LOOKUPS_AT_ONCE = 250;

const ONLY_FOR: Partial<Record<TriageAction, Debt["kind"]>> = {
  resolve: "flags",
  verify: "claims",
  refute: "claims",
};

/** A record's present state, which an undo restores. Undefined if it is simply open. */
function stateOf(record: Debt): State {
  const { triage, note } = record;
  const elsewhere = { entry: null, until: null, duplicateOf: null, note };
  if (triage) return { ...triage, note };
  if (record.kind === "flags" && record.resolved)
    return { action: "resolve", at: record.resolvedAt, ...elsewhere };
  if (record.kind === "claims" && record.verified)
    return { action: "verify", at: record.verifiedAt, ...elsewhere };
  return note === null ? undefined : { action: "reopen", at: null, ...elsewhere };
}

/** What is closed stays as it is, except that a check of a claim replaces whatever was said of it. */
function applies(action: TriageAction, record: Debt, isHandedOver: boolean): boolean {
  const present = stateOf(record)?.action;
  if (action === "reopen") return closes(present) || present === "snooze" || isHandedOver;
  return action === "verify" || action === "refute" ? present !== action : !closes(present);
}

/** Finds each id's flag or claim. Undefined stands for an id that has none. */
async function recordsOf(
  reader: Reader,
  kinds: Debt["kind"][],
  ids: string[],
): Promise<(Debt | undefined)[]> {
  const found: (Debt | undefined)[] = [];
  for (let start = 0; start < ids.length; start += LOOKUPS_AT_ONCE) {
    const some = ids.slice(start, start + LOOKUPS_AT_ONCE);
    const byKind = kinds.map((kind) =>
      currentIds(reader, kind, some).map(
        (id) => select(reader, kind, `WHERE ${hasId(kind)}`, { id })[0],
      ),
    );
    found.push(...some.map((_, place) => byKind.map((records) => records[place]).find(Boolean)));
    await yieldTurn();
  }
  return found;
}

/** The writes that bring agents' rows to new states. A record that is only in a file has none. */
function deliveriesFor(context: CommandContext, changes: [Debt, State][]): Delivery[] {
  const isInRow = ({ kind }: Debt, state: State): boolean =>
    kind === "flags" ? closes(state?.action) : ["verify", "refute"].includes(state?.action ?? "");
  const writes = changes
    .filter(([record, state]) => isInRow(record, state) || isInRow(record, stateOf(record)))
    .flatMap(([record, state]) => {
      const named = "SELECT filenames FROM messages WHERE id = ?";
      const filenames = stored<string[]>(context.reader.value(named, record.messageId) ?? "[]");
      const [source, digest] =
        record.kind === "flags"
          ? [record.source ?? [], rowDigest(record.text)]
          : [[], rowDigest(record.session ?? "", record.key)];
      const rows = [...new Set([filenames, source].flat())].map((name): [string, string] => [
        name,
        digest,
      ]);
      const done = isInRow(record, state) && state?.action !== "refute";
      const at = done ? (state?.at ?? null) : null;
      const note =
        state?.action === "refute" ? `Refuted: ${state.note ?? ""}` : (state?.note ?? null);
      return record.origins
        .filter(({ table }) => table !== null)
        .map(({ folder, path }) => ({
          database: join(folder, path),
          record,
          digest,
          rows,
          values: { done, at, note },
        }));
    })
    // Rows that look alike must be in one write, which changes all of them or none.
    .sort((a, b) => a.digest.localeCompare(b.digest));

  return [
    ...groupBy(writes, ({ database, record }) => `${record.kind} ${database}`).values(),
  ].flatMap((all) => {
    const chunks: (typeof all)[] = [];
    for (const write of all) {
      const last = chunks.at(-1);
      if (last && (last.length < ROWS_AT_ONCE || last.at(-1)?.digest === write.digest))
        last.push(write);
      else chunks.push([write]);
    }
    return chunks.map((chunk): Delivery => {
      const [{ database, record }] = chunk;
      const changes = [...groupBy(chunk, ({ values }) => JSON.stringify(values)).values()].map(
        (alike) => {
          const [{ values }] = alike;
          const at = values.at && agentsTime(context, Date.parse(values.at));
          return { ...values, at, rows: alike.flatMap(({ rows }) => rows) };
        },
      );
      return {
        type: "write",
        agent: null,
        database,
        write: { type: "triage", kind: record.kind, changes },
      };
    });
  });
}

/** Records one action on many flags or claims as one entry. An id that is wrong refuses them all. */
export function triage(context: CommandContext, actor: string, body: TriageBody): Promise<Triaged> {
  return inTurn(context, () => recordTriage(context, actor, body));
}

/** Puts back what one entry changed, except for the records that something else has changed since. */
export function undoTriage(context: CommandContext, actor: string, seq: number): Promise<Triaged> {
  return inTurn(context, () => recordUndo(context, actor, seq));
}

async function inTurn(context: CommandContext, record: () => Promise<Recorded>): Promise<Triaged> {
  const [entry, counts] = await context.oneTriageAtATime(async () => {
    const done = await record();
    await context.catchUp();
    return done;
  });
  return { entry: entry.seq, ...counts, ...(await carryOut(context, entry)) };
}

async function recordTriage(
  context: CommandContext,
  actor: string,
  { kind, ids, action, note, ...given }: TriageBody,
): Promise<Recorded> {
  const { reader, journal } = context;
  const kinds = (["flags", "claims"] as const).filter(
    (each) => kind === "both" || each.startsWith(kind),
  );
  const found = await recordsOf(reader, kinds, ids);
  const missing = ids.filter((_, place) => !found[place]);
  if (missing.length > 0) {
    const detail = `Nothing was changed, since there are no ${kinds.join(" or ")} with ${counted(missing.length, "id")}`;
    throw new Refusal(404, `${detail}, such as "${missing[0] ?? ""}".`, {
      missing: missing.slice(0, 100),
    });
  }
  const records = [
    ...new Map(found.flatMap((each) => (each ? [[each.id, each] as const] : []))).values(),
  ];
  const only = ONLY_FOR[action];
  if (only && records.some((record) => record.kind !== only))
    throw new Refusal(
      400,
      `Nothing was changed, since only ${only} can be ${TRIAGE_WORDS[action]}.`,
    );
  const until = action === "snooze" ? (given.until ?? momentAfter(7 * DAY)) : null;
  assertNotPast(until);
  const duplicateOf = await originalOf(
    reader,
    action === "duplicate" ? given.duplicateOf : null,
    records,
  );

  if (records.every(({ id }) => id === duplicateOf))
    throw new Refusal(409, "A record cannot be a duplicate of itself.");

  const handedOver = handOversIn(reader);
  const changed = records.filter(
    (record) =>
      record.id !== duplicateOf && applies(action, record, handedOver(record) !== undefined),
  );
  if (changed.length === 0)
    throw new Refusal(
      409,
      `Nothing was changed, since ${action === "reopen" ? "all are open" : "all are closed"} already.`,
    );
  const state = { action, at: new Date().toISOString(), entry: null, until, duplicateOf, note };
  const entry = await journal.append(actor, {
    action: "debt.triaged",
    ...{ triage: action, note, until, duplicateOf },
    items: changed.map((record) => ({
      kind: record.kind,
      ids: [record.id, ...otherIdsOf(reader, record.kind, record.id)],
      was: stateOf(record),
    })),
    deliveries: deliveriesFor(
      context,
      changed.map((record) => [record, state]),
    ),
  });
  return [entry, { changed: changed.length, unchanged: records.length - changed.length }];
}

async function originalOf(
  reader: Reader,
  id: string | null | undefined,
  duplicates: Debt[],
): Promise<string | null> {
  if (!id) return null;
  const [original] = await recordsOf(reader, ["flags", "claims"], [id]);
  if (original && duplicates.every(({ kind }) => kind === original.kind)) return original.id;
  throw new Refusal(400, "A flag can only be a duplicate of a flag, and a claim of a claim.");
}

async function recordUndo(context: CommandContext, actor: string, seq: number): Promise<Recorded> {
  const [link] = linksAfter(context.journal.sql, seq - 1, 1);
  const event = link?.seq === seq ? entryOf(link)?.event : null;
  if (event?.action !== "debt.triaged")
    throw new Refusal(404, "That entry of the journal is no triage.");
  const kinds = [...new Set(event.items.map(({ kind }) => kind))];
  const records = await recordsOf(
    context.reader,
    kinds,
    event.items.map(({ ids }) => ids[0] ?? ""),
  );
  const undone = event.items.flatMap((item, place) => {
    const record = records[place];
    return record?.triage?.entry === seq ? { item, record } : [];
  });
  if (undone.length === 0) throw new Refusal(409, "All of that has been undone or changed since.");
  const entry = await context.journal.append(actor, {
    action: "triage.undone",
    entry: seq,
    items: undone.map(({ item }) => item),
    deliveries: deliveriesFor(
      context,
      undone.map(({ record, item }) => [record, item.was]),
    ),
  });
  return [entry, { changed: undone.length, unchanged: records.length - undone.length }];
}
