import { isStandingKind, STANDING_KINDS, stands, stateOf } from "@/lib/history/states";
import { OUTSTANDING, TOTALS } from "@/lib/list/moments";
import type { Change } from "@/lib/live/events";
import { titleOf } from "@/lib/model/catalogue";
import type { Kind, MeshRecord } from "@/lib/model/record";
import { select } from "@/server/index/select";
import type { Sql } from "@/server/platform/sql";
import type { Reader } from "@/server/queries/reader";
import { countOf } from "@/server/queries/total";
import { noFigureFor } from "./reconstruct";

const LONGEST_TITLE = 160;

interface Subject {
  kind: Kind | "totals";
  id: string;
  agent: string | null;
  title: string;
  state: string;
}

interface Note extends Subject {
  at: string;
  was: string | null;
  /** Null while the state lasts. For a final state or a one-off change, it equals `at`. */
  until: string | null;
  witnessed: 0 | 1;
}

/** States as they are noticed, held in memory until they are written together. */
export interface Observations {
  noteChanges: (changes: Change[], at: string) => void;
  /** Notes every current state, marked as not witnessed, since the time it began is unknown. */
  noteStates: (at: string) => void;
  countTotals: (at: string) => void;
  isEmpty: () => boolean;
  /** Writes the notes. Call it in a transaction. If that fails, open a new `Observations`. */
  write: () => void;
}

const keyOf = ({ kind, id }: Pick<Subject, "kind" | "id">): string => `${kind} ${id}`;

function subjectOf(record: MeshRecord, state: string): Subject {
  const { kind, id, agent } = record;
  const title = Array.from(titleOf(record).slice(0, 2 * LONGEST_TITLE)).slice(0, LONGEST_TITLE);
  return { kind, id, agent, title: title.join(""), state };
}

/** Reduces several changes of one record to a single change, from its first state to its last. */
function netOf(changes: Change[]): Change[] {
  const net = new Map<string, Change>();
  for (const change of changes) {
    const record = change.after ?? change.before;
    if (!record) continue;
    const { before } = net.get(keyOf(record)) ?? change;
    net.set(keyOf(record), { ...change, before });
  }
  return [...net.values()];
}

export function openObservations(journal: Sql, index: Reader): Observations {
  const lasting = journal.all<Subject>(
    "SELECT kind, id, agent, title, state FROM states WHERE until IS NULL",
  );
  const current = new Map(lasting.map((subject) => [keyOf(subject), subject]));
  const notes: Note[] = [];

  function note(subject: Subject, lasts: boolean, at: string, witnessed: 0 | 1): void {
    const was = current.get(keyOf(subject))?.state ?? null;
    if (was === subject.state || (was === null && !lasts)) return;
    if (lasts) current.set(keyOf(subject), subject);
    else current.delete(keyOf(subject));
    notes.push({ ...subject, at, was, until: lasts ? null : at, witnessed });
  }

  function noteRecord(record: MeshRecord, at: string, witnessed: 0 | 1): void {
    note(subjectOf(record, stateOf(record) ?? ""), stands(record), at, witnessed);
  }

  function noteGone(subject: Subject, at: string, witnessed: 0 | 1): void {
    const state = subject.kind === "pauses" ? "resumed" : "gone";
    note({ ...subject, state }, false, at, witnessed);
  }

  function countTotals(at: string): void {
    for (const id of TOTALS) {
      const { kind, done } = OUTSTANDING[id];
      const state = String(countOf(index, kind, `${done}=false`));
      const total: Subject = { kind: "totals", id, agent: null, title: "", state };
      if (state === "0" && noFigureFor(index, id)) noteGone(total, at, 0);
      else note(total, true, at, 0);
    }
  }

  return {
    noteChanges(changes, at) {
      for (const { before, after } of netOf(changes)) {
        const was = before && stateOf(before);
        const state = after && stateOf(after);
        if (after && isStandingKind(after.kind)) noteRecord(after, at, 1);
        else if (before && isStandingKind(before.kind)) noteGone(subjectOf(before, ""), at, 1);
        else if (after && was !== null && state !== null && was !== state) {
          notes.push({ ...subjectOf(after, state), at, was, until: at, witnessed: 1 });
        }
      }
    },
    noteStates(at) {
      const records = STANDING_KINDS.flatMap((kind) => select(index, kind));
      const present = new Set(records.map(keyOf));
      for (const record of records) noteRecord(record, at, 0);
      for (const [key, subject] of [...current]) {
        if (subject.kind !== "totals" && !present.has(key)) noteGone(subject, at, 0);
      }
      countTotals(at);
    },
    countTotals,
    isEmpty: () => notes.length === 0,
    write() {
      for (const each of notes.splice(0)) {
        journal.run(
          "UPDATE states SET until = :at WHERE kind = :kind AND id = :id AND until IS NULL",
          each,
        );
        journal.run(
          `INSERT INTO states (at, until, kind, id, agent, title, was, state, witnessed)
           VALUES (:at, :until, :kind, :id, :agent, :title, :was, :state, :witnessed)`,
          each,
        );
      }
    },
  };
}
