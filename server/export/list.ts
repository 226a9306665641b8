import { setImmediate as yieldToOthers } from "node:timers/promises";
import { fieldsOf } from "@/lib/export/fields";
import { fileNameOf, ROW_FORMATS, type RowFormat } from "@/lib/export/formats";
import { kindsOf, type ListName } from "@/lib/list/name";
import { type ListQuery, MAX_LIMIT, parseListQuery } from "@/lib/list/query";
import { listRecords } from "@/server/queries/list";
import type { Reader } from "@/server/queries/reader";
import { download, formatAmong } from "./download";
import { encoderFor } from "./encoder";

/** Every page of a list. It takes the list's own query string, and `format`. */
export function exportList(reader: Reader, list: ListName, params: URLSearchParams): Response {
  const format = formatAmong(ROW_FORMATS, params.get("format") ?? "csv");
  const filters = new URLSearchParams([...params].filter(([name]) => name !== "format"));
  const query = { ...parseListQuery(list, filters), limit: MAX_LIMIT, cursor: null };
  return download(pagesOf(reader, query, format), ROW_FORMATS[format], fileNameOf([list], format));
}

/** No transaction spans the pages: a slow download must not keep the index's log from shrinking. */
async function* pagesOf(
  reader: Reader,
  query: ListQuery,
  format: RowFormat,
): AsyncGenerator<string> {
  const columns = [
    ...new Set(
      kindsOf(query.list)
        .flatMap(fieldsOf)
        .map(([name]) => name),
    ),
  ];
  const encoder = encoderFor(format, columns);
  yield encoder.opening;
  let cursor: string | null = null;
  do {
    const page = listRecords(reader, { ...query, cursor });
    cursor = page.nextCursor;
    yield page.items
      .map((record: Record<string, unknown>) => encoder.row(columns.map((name) => record[name])))
      .join("");
    await yieldToOthers();
  } while (cursor !== null);
  yield encoder.closing;
}
