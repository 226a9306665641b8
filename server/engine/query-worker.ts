import { isRefusal } from "@/lib/refusal";
import type { Audience } from "@/lib/tier";
import { causeOf, codeOf } from "@/server/failure";
import { indexFileIn } from "@/server/index/file";
import { journalFileIn } from "@/server/journal/file";
import { openReader } from "@/server/queries/reader";
import { sqlOn } from "@/server/sql";
import { openSqlite } from "@/server/sqlite";
import { type Databases, runQuery } from "./queries";
import type { QueryResult, QueryTask } from "./query-threads";

const opened = new Map<Audience, Databases & { generation: number }>();

function databasesFor({ dataDir, generation, audience }: QueryTask): Databases {
  const known = opened.get(audience);
  if (known?.generation === generation) return known;
  known?.reader.close();
  const journal = known?.journal ?? sqlOn(openSqlite(journalFileIn(dataDir), { readonly: true }));
  const databases = { reader: openReader(indexFileIn(dataDir), audience), journal, generation };
  opened.set(audience, databases);
  return databases;
}

export default function answer(task: QueryTask): QueryResult {
  try {
    return { answer: runQuery(databasesFor(task), task) };
  } catch (error) {
    if (isRefusal(error)) return { refusal: [error.status, error.message, error.extensions] };
    const stack = error instanceof Error ? error.stack : undefined;
    return { error: Object.assign(new Error(causeOf(error)), { stack }), code: codeOf(error) };
  }
}
