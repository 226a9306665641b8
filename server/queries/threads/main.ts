import { isRefusal } from "@/lib/errors/refusal";
import type { Audience } from "@/lib/model/tier";
import { indexFileIn } from "@/server/index/file";
import { journalFileIn } from "@/server/journal/file";
import { causeOf, codeOf } from "@/server/platform/errors";
import { sqlOn } from "@/server/platform/sql";
import { openSqlite } from "@/server/platform/sqlite";
import { openReader } from "@/server/queries/reader";
import type { QueryResult, QueryTask } from "./pool";
import { type Databases, runQuery } from "./queries";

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
