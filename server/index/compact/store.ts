import type { FactWithPart } from "@/server/index/facts";
import { sessionGroupKey } from "@/server/index/group-key";
import { ORIGINS } from "@/server/index/row";
import { select } from "@/server/index/select";
import { type Sql, stored } from "@/server/platform/sql";
import type { ChangeBatch, Fact, FactStore, Part } from "@/server/sources/batch";
import { factsOf, type RowFact } from "./records";

export const TABLE_OF: Record<RowFact["type"], string> = {
  "message-row": "transport_messages",
  "claim-row": "claims",
  "flag-row": "epistemic_flags",
};

interface Compact {
  n: number;
  group: string;
  session: string;
  rows: FactWithPart<RowFact>[];
}

export const MESSAGE_TABLES = `parts INDEXED BY message_tables WHERE tbl = 'transport_messages' AND root = ?`;

/** The compact message that has a filename in a folder, with its facts. */
function compactNamed(sql: Sql, root: string, filename: string): Compact | null {
  const found = sql.get<{ n: number; group: string; part: number; lacksThread: number | null }>(
    `SELECT _n n, _group "group", _part part, _lacks_thread lacksThread FROM messages
     WHERE _part IN (SELECT id FROM ${MESSAGE_TABLES}) AND filename = ?`,
    root,
    filename,
  );
  if (!found) return null;
  const { n } = found;
  const [record] = select(sql, "messages", "WHERE _n = ?", n);
  const site = sql.get<Part>(
    "SELECT root, folder, owner, path FROM parts WHERE id = ?",
    found.part,
  );
  if (!record || !site) return null;
  const facts = factsOf({
    record,
    lacksThread: found.lacksThread === 1,
    claims: select(sql, "claims", "WHERE _group = ?", n).map((each) => ({ record: each })),
    flags: select(sql, "flags", "WHERE _group = ?", n).map((each) => ({ record: each })),
  });
  const rows = facts.map((fact) => ({ part: { ...site, table: TABLE_OF[fact.type] }, fact }));
  return { n, group: found.group, session: record.session, rows };
}

/** SQL for each source table: how many facts the compact message `m` stands for, and their keys. */
const COMPACT_FACTS: ReadonlyMap<string | null, { count: string; keys: string }> = new Map(
  Object.entries({
    transport_messages: { count: "1", keys: "SELECT m.session || char(10) || m.filename key" },
    claims: {
      count: "claimCount",
      keys: "SELECT concat_ws(char(10), m.session, m.filename, key) key FROM claims WHERE _group = m._n",
    },
    epistemic_flags: {
      count: "flagCount",
      keys: "SELECT m.filename || char(10) || text key FROM flags WHERE _group = m._n",
    },
  }),
);

const OF_DATABASE = `messages m WHERE _part = (SELECT id FROM ${MESSAGE_TABLES} AND path = ?)`;

function countCompact(sql: Sql, { root, path, table }: Part): number {
  const query = COMPACT_FACTS.get(table);
  return (
    (query && sql.value<number>(`SELECT total(${query.count}) FROM ${OF_DATABASE}`, root, path)) ??
    0
  );
}

function* compactKeys(sql: Sql, { root, path, table }: Part): Generator<string> {
  const query = COMPACT_FACTS.get(table);
  if (!query) return;
  const next = `SELECT filename, (SELECT json_group_array(key) FROM (${query.keys}))
    FROM ${OF_DATABASE} AND filename > ? ORDER BY filename LIMIT 1000`;
  for (let after: string | undefined = ""; after !== undefined;) {
    const messages: [string, string][] = sql.rows(next, root, path, after);
    for (const [, keys] of messages) yield* stored<string[]>(keys);
    after = messages.at(-1)?.[0];
  }
}

/**
 * A flag's key begins with its filename. A message's or claim's key has it second, after the
 * session.
 */
function filenameInKey({ table }: Part, key: string): string | undefined {
  return COMPACT_FACTS.get(table) && key.split("\n", 2)[table === "epistemic_flags" ? 0 : 1];
}

function filenameOf(fact: Fact): string | undefined {
  if (fact.type === "message-row") return fact.envelope.filename;
  if (fact.type === "message-file") return fact.file.filename;
  if (fact.type === "claim-row") return fact.filename;
  return fact.type === "flag-row" ? fact.source : undefined;
}

export interface CompactMessages {
  /** A fact store that also returns the facts of compact messages, rebuilt from their records. */
  factStore: FactStore;
  /**
   * Stores the facts of the compact messages that meet a condition, making them ordinary messages.
   */
  expand: (condition: string, ...params: unknown[]) => void;
  /** Expands the compact messages that a batch affects. Call it before the batch is stored. */
  expandFor: (batch: ChangeBatch) => void;
}

/**
 * Wraps the fact store so that it covers compact messages. Expanding adds group keys to `touched`.
 */
export function compactMessages(
  sql: Sql,
  facts: FactStore,
  store: (batch: ChangeBatch) => void,
  touched: Set<string>,
): CompactMessages {
  /** Caches the last message, since rows are looked up in order and neighbours often share one. */
  let last: { root: string; filename: string; compact: Compact } | null = null;

  function expandNamed(root: string, filename: string): void {
    const compact = compactNamed(sql, root, filename);
    if (!compact) return;
    last = null;
    // Mark the group itself: if the message's facts are removed before the next commit, no other
    // key leads to its records.
    touched.add(`group:${compact.group}`).add(sessionGroupKey(compact.session));
    for (const [table, column] of Object.entries({
      messages: "_n",
      claims: "_group",
      flags: "_group",
    })) {
      const ordinary = `origins = ${ORIGINS}, _part = NULL, _others = NULL`;
      sql.run(`UPDATE ${table} SET ${ordinary} WHERE ${column} = ?`, compact.n);
    }
    for (const { part, fact } of compact.rows) store({ part, upserts: [fact], removals: [] });
  }

  function factOf(part: Part, key: string): Fact | null {
    const { root } = part;
    const filename = filenameInKey(part, key);
    if (filename !== undefined && (last?.filename !== filename || last.root !== root)) {
      const compact = compactNamed(sql, root, filename);
      last = compact && { root, filename, compact };
    }
    const row = last?.compact.rows.find(
      (each) => each.fact.key === key && each.part.table === part.table,
    );
    return row?.part.path === part.path && row.part.root === root
      ? row.fact
      : facts.factOf(part, key);
  }

  return {
    factStore: {
      ...facts,
      factOf,
      *eachKey(part) {
        yield* compactKeys(sql, part);
        yield* facts.eachKey(part);
      },
      countFacts: (part) => countCompact(sql, part) + facts.countFacts(part),
    },
    expand(condition, ...params) {
      const named = `SELECT (SELECT root FROM parts WHERE id = _part), filename FROM messages`;
      for (const name of sql.rows<[string, string]>(
        `${named} WHERE +_part AND (${condition})`,
        ...params,
      ))
        expandNamed(...name);
    },
    expandFor({ part, upserts, removals }) {
      const keys = [...removals, ...upserts.map(({ key }) => key)];
      const filenames = [
        ...keys.map((key) => filenameInKey(part, key)),
        ...upserts.map(filenameOf),
      ];
      for (const filename of new Set(filenames))
        if (filename !== undefined) expandNamed(part.root, filename.normalize());
    },
  };
}
