import { fileNameOf, formatAmong, ROW_FORMATS, type RowFormat } from "@/lib/api/row-formats";
import { kindsOf, type ListName } from "@/lib/list/name";
import { type ListQuery, MAX_LIMIT, type Page, parseListQuery } from "@/lib/list/query";
import { fieldNamesOf } from "@/lib/model/catalogue";
import { download, inChunks } from "./download";
import { encoderFor } from "./encoder";

type ReadPage = (query: ListQuery) => Promise<Page>;

/** Downloads every page of a list. `params` is the list's query string, plus `format`. */
export function exportList(readPage: ReadPage, list: ListName, params: URLSearchParams): Response {
  const format = formatAmong(ROW_FORMATS, params.get("format") ?? "csv");
  const filters = new URLSearchParams([...params].filter(([name]) => name !== "format"));
  const query = { ...parseListQuery(list, filters), limit: MAX_LIMIT, cursor: null };
  const name = fileNameOf([list], format);
  return download(pagesOf(readPage, query, format), ROW_FORMATS[format], name);
}

/** Reads each page in its own transaction, so that a slow download cannot block checkpoints. */
async function* pagesOf(
  readPage: ReadPage,
  query: ListQuery,
  format: RowFormat,
): AsyncGenerator<string> {
  const fields = kindsOf(query.list).flatMap(fieldNamesOf);
  const columns = [...new Set(fields.map(([name]) => name))];
  const encoder = encoderFor(format, columns);
  yield encoder.opening;
  let cursor: string | null = null;
  do {
    const page: Page = await readPage({ ...query, cursor });
    cursor = page.nextCursor;
    yield* inChunks(page.items, (record: Record<string, unknown>) =>
      encoder.row(columns.map((name) => record[name])),
    );
  } while (cursor !== null);
  yield encoder.closing;
}
