import { Refusal } from "@/lib/errors/refusal";
import { parseListQuery } from "@/lib/list/query";
import { kindInfoOf, relationsOf } from "@/lib/model/catalogue";
import type { Kind, RecordDetail, RecordOf, WholeRecord } from "@/lib/model/record";
import { currentId, hasId } from "@/server/index/other-ids";
import { byId, selectWithBodies } from "@/server/index/select";
import type { Shown } from "@/server/index/shown-form";
import { lookedUpRelationsOf } from "./conversation";
import { listRecords } from "./list";
import type { Reader } from "./reader";
import { reasonForNoBody, recordText, wholeRecord } from "./record-text";

const LINKS_SHOWN = 20;

/** The 404 says which tiers were searched, since a visible record can link to a hidden one. */
function notFound({ seesAll }: Reader, kind: Kind, id: string): Refusal {
  const where = seesAll ? "" : " in the public and shared tiers";
  return new Refusal(404, `There is no ${kindInfoOf(kind).noun[0]} with the id "${id}"${where}.`);
}

export function recordOr404<K extends Kind>(reader: Reader, kind: K, id: string): RecordOf<K> {
  const record = byId(reader, kind, id);
  if (!record) throw notFound(reader, kind, id);
  return record;
}

export function shownOf(reader: Reader, kind: Kind, id: string): Shown {
  const current = { id: currentId(reader, kind, id) };
  const [shown] = selectWithBodies(reader, kind, `WHERE ${hasId(kind)}`, current);
  if (!shown) throw notFound(reader, kind, id);
  return shown;
}

export function wholeOf(
  reader: Reader,
  kind: Kind,
  id: string,
  options?: { reveal: boolean },
): WholeRecord {
  return reader.atomically(() => wholeRecord(reader, shownOf(reader, kind, id), options));
}

export function recordDetail(reader: Reader, kind: Kind, id: string): RecordDetail {
  return reader.atomically(() => {
    const { record, body } = shownOf(reader, kind, id);
    const links = [...lookedUpRelationsOf(reader, record), ...relationsOf(record)].map(
      (relation) => {
        const query = parseListQuery(relation.kind, relation.query);
        const { items, total } = listRecords(reader, { ...query, limit: LINKS_SHOWN });
        return { ...relation, total, items };
      },
    );
    const text = recordText(reader, record);
    const whyNoBody =
      record.kind === "messages" && body === null ? reasonForNoBody(reader, record) : null;
    return { ...record, body, ...text, whyNoBody, links: links.filter(({ total }) => total > 0) };
  });
}
