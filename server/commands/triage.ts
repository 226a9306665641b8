import { setImmediate as nextTurn } from "node:timers/promises";
import type { FlagOrClaim, TriageBody, Triaged } from "@/lib/api/triage";
import { Refusal } from "@/lib/errors/refusal";
import { closes, TRIAGE_WORDS, type TriageAction } from "@/lib/model/triage";
import { counted } from "@/lib/text/words";
import { DAY, momentAfter } from "@/lib/time/moment";
import { currentIds, hasId, otherIdsOf } from "@/server/index/other-ids";
import { select } from "@/server/index/select";
import { entryOf, type JournalEntry, linksAfter } from "@/server/journal/entry";
import type { Reader } from "@/server/queries/reader";
import { handOversIn } from "@/server/queries/triage/dependents";
import { assertNotPast, type CommandContext } from "./context";
import { deliverEntry } from "./deliveries";
import { triageStateOf, triageDeliveries } from "./triage-writes";

type Recorded = [entry: JournalEntry, counts: Pick<Triaged, "changed" | "unchanged">];

/** After looking up this many records, yield to the event loop, so that other commands can run. */
const LOOKUPS_AT_ONCE = 250;

const ONLY_FOR: Partial<Record<TriageAction, FlagOrClaim["kind"]>> = {
  resolve: "flags",
  verify: "claims",
  refute: "claims",
};

/** Whether an action changes a record. A closed one can only be reopened, verified or refuted. */
function applies(action: TriageAction, record: FlagOrClaim, isHandedOver: boolean): boolean {
  const present = triageStateOf(record)?.action;
  if (action === "reopen") return closes(present) || present === "snooze" || isHandedOver;
  return action === "verify" || action === "refute" ? present !== action : !closes(present);
}

/** Finds each id's flag or claim. Undefined stands for an id that has none. */
async function recordsOf(
  reader: Reader,
  kinds: FlagOrClaim["kind"][],
  ids: string[],
): Promise<(FlagOrClaim | undefined)[]> {
  const found: (FlagOrClaim | undefined)[] = [];
  for (let start = 0; start < ids.length; start += LOOKUPS_AT_ONCE) {
    const some = ids.slice(start, start + LOOKUPS_AT_ONCE);
    const byKind = kinds.map((kind) =>
      currentIds(reader, kind, some).map(
        (id) => select(reader, kind, `WHERE ${hasId(kind)}`, { id })[0],
      ),
    );
    found.push(...some.map((_, place) => byKind.map((records) => records[place]).find(Boolean)));
    await nextTurn();
  }
  return found;
}

/** Returns each id's record once, or refuses all of them if any id has none. */
async function recordsOr404(
  reader: Reader,
  kinds: FlagOrClaim["kind"][],
  ids: string[],
): Promise<FlagOrClaim[]> {
  const found = await recordsOf(reader, kinds, ids);
  const missing = ids.filter((_, place) => !found[place]);
  if (missing.length > 0) {
    const detail = `Nothing was changed, since there are no ${kinds.join(" or ")} with ${counted(missing.length, "id")}, such as "${missing[0] ?? ""}".`;
    throw new Refusal(404, detail, { missing: missing.slice(0, 100) });
  }
  const records = found.filter((record) => record !== undefined);
  return [...new Map(records.map((record) => [record.id, record])).values()];
}

/** Records one action on many flags or claims as one entry. An id that is wrong refuses them all. */
export function triage(context: CommandContext, actor: string, body: TriageBody): Promise<Triaged> {
  return runOneAtATime(context, () => recordTriage(context, actor, body));
}

/** Puts back what one entry changed, except for the records that something else has changed since. */
export function undoTriage(context: CommandContext, actor: string, seq: number): Promise<Triaged> {
  return runOneAtATime(context, () => recordUndo(context, actor, seq));
}

async function runOneAtATime(
  context: CommandContext,
  record: () => Promise<Recorded>,
): Promise<Triaged> {
  const [entry, counts] = await context.oneTriageAtATime(record);
  return { entry: entry.seq, ...counts, ...(await deliverEntry(context, entry)) };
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
  const records = await recordsOr404(reader, kinds, ids);
  const only = ONLY_FOR[action];
  if (only && records.some((record) => record.kind !== only))
    throw new Refusal(
      400,
      `Nothing was changed, since only ${only} can be ${TRIAGE_WORDS[action]}.`,
    );
  const until = action === "snooze" ? (given.until ?? momentAfter(7 * DAY)) : null;
  assertNotPast(until);
  const duplicateOf =
    action === "duplicate" ? await originalOf(reader, given.duplicateOf, records) : null;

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
  const changes = changed.map((record) => ({ record, state }));
  const entry = await journal.append(actor, {
    action: "debt.triaged",
    triage: action,
    note,
    until,
    duplicateOf,
    items: changed.map((record) => ({
      kind: record.kind,
      ids: [record.id, ...otherIdsOf(reader, record.kind, record.id)],
      was: triageStateOf(record),
    })),
    deliveries: triageDeliveries(context, changes),
  });
  return [entry, { changed: changed.length, unchanged: records.length - changed.length }];
}

async function originalOf(
  reader: Reader,
  id: string | null | undefined,
  duplicates: FlagOrClaim[],
): Promise<string | null> {
  if (!id) return null;
  const [original] = await recordsOf(reader, ["flags", "claims"], [id]);
  if (!original || duplicates.some(({ kind }) => kind !== original.kind))
    throw new Refusal(400, "A flag can only be a duplicate of a flag, and a claim of a claim.");
  // Otherwise two records could be closed as duplicates of each other, with neither left open.
  if (original.triage?.action === "duplicate")
    throw new Refusal(409, "Nothing was changed, since the original is marked as a duplicate too.");
  return original.id;
}

async function recordUndo(context: CommandContext, actor: string, seq: number): Promise<Recorded> {
  const [link] = linksAfter(context.journal.sql, seq - 1, 1);
  const event = link?.seq === seq ? entryOf(link)?.event : null;
  if (event?.action !== "debt.triaged")
    throw new Refusal(404, "That entry of the journal is not a triage.");
  const kinds = [...new Set(event.items.map(({ kind }) => kind))];
  const ids = event.items.map((item) => item.ids[0] ?? "");
  const records = await recordsOf(context.reader, kinds, ids);
  const undone = event.items.flatMap((item, place) => {
    const record = records[place];
    return record?.triage?.entry === seq ? { item, record, state: item.was } : [];
  });
  if (undone.length === 0) throw new Refusal(409, "All of that has been undone or changed since.");
  const entry = await context.journal.append(actor, {
    action: "triage.undone",
    entry: seq,
    items: undone.map(({ item }) => item),
    deliveries: triageDeliveries(context, undone),
  });
  return [entry, { changed: undone.length, unchanged: records.length - undone.length }];
}
