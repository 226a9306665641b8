import { entryOf } from "@/lib/catalogue";
import { relationsOf } from "@/lib/links";
import { parseListQuery } from "@/lib/list/query";
import type { Json } from "@/lib/model/base";
import type { Kind, MeshRecord, RecordDetail } from "@/lib/model/record";
import { Refusal } from "@/lib/refusal";
import { tablesOf } from "@/server/index/schema";
import { stored } from "@/server/sql";
import { listRecords } from "./list";
import type { Reader } from "./reader";

const LINKS_SHOWN = 20;

export function recordDetail(reader: Reader, kind: Kind, id: string): RecordDetail {
  return reader.atomically(() => {
    const row = reader.get<{ _record: string; _body: string | null }>(
      `SELECT _record, _body FROM ${tablesOf(kind).records} WHERE id = ?`,
      id,
    );
    if (!row) throw new Refusal(404, `There is no ${entryOf(kind).noun[0]} with the id "${id}".`);

    const record = stored<MeshRecord>(row._record);
    const links = relationsOf(record).map((relation) => {
      const query = parseListQuery(relation.kind, new URLSearchParams(relation.query));
      const { items, total } = listRecords(reader, { ...query, limit: LINKS_SHOWN });
      return { ...relation, total, items };
    });
    const body = stored<Json>(row._body ?? "null");
    return { ...record, body, links: links.filter(({ total }) => total > 0) };
  });
}
