import type { Json } from "@/lib/model/base";
import { indexFileIn, prepareIndex } from "@/server/index/file";
import { type IndexWriter, openIndexWriter } from "@/server/index/writer";
import { fieldsOf } from "@/server/platform/fields";
import { type Sql, sqlOn } from "@/server/platform/sql";
import { openSqlite } from "@/server/platform/sqlite";
import type { ChangeBatch, Fact } from "@/server/sources/batch";
import { readMessageFile } from "@/server/sources/files/message-file";

/** An index that is given its batches by hand, with no sources and no timers. */
export interface DirectIndex {
  writer: IndexWriter;
  reader: Sql;
  /** Commits the batches, and then works out the agents' health. */
  commit: (batches: ChangeBatch[]) => void;
  /** Ends first indexing, as the engine does. */
  becomeReady: () => void;
  close: () => void;
}

export function directIndex(dataDir: string, timezone = "UTC"): DirectIndex {
  const file = indexFileIn(dataDir);
  prepareIndex(file, [], timezone);
  const writer = openIndexWriter(file, {}, () => undefined);
  const reader = sqlOn(openSqlite(file, { readonly: true }));
  return {
    writer,
    reader,
    commit(batches) {
      writer.gather(batches);
      writer.settle();
      writer.assess(Date.now());
    },
    becomeReady() {
      writer.markFilled();
      while (writer.isBehind()) writer.settle();
      writer.assess(Date.now());
      writer.beginLogging();
    },
    close() {
      reader.close();
      writer.close();
    },
  };
}

/** Says that a file of an agent's folder holds one fact under this key, or none. */
export function batchOf(owner: string, path: string, key: string, fact: Fact | null): ChangeBatch {
  const part = { root: `/mesh/${owner}`, folder: `/mesh/${owner}`, owner, path, table: null };
  return { part, upserts: fact ? [{ ...fact, key }] : [], removals: fact ? [] : [key] };
}

/** A message file as its source would send it. Null removes it. */
export function messageBatch(
  owner: string,
  session: string,
  filename: string,
  value: Json,
): ChangeBatch {
  const key = "message";
  const json = { text: JSON.stringify(value), value };
  const file = value && readMessageFile(json, fieldsOf(value, "utc"), { session, filename }, "");
  const fact = file ? ({ type: "message-file", key, file } as const) : null;
  return batchOf(owner, `transport/sessions/${session}/${filename}`, key, fact);
}
