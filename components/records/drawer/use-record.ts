import { keyOf } from "@/components/records/list/rows";
import { type Resource, useResource } from "@/components/records/live/use-resource";
import { passesFilters } from "@/lib/list/match";
import { parseListQuery } from "@/lib/list/query";
import type { Kind, MeshRecord, RecordDetail, RecordOf, RecordText } from "@/lib/model/record";

export type DetailOf<K extends Kind> = RecordOf<K> &
  RecordText &
  Pick<RecordDetail, "body" | "links">;

/** One record with its body and links, read again when it or anything linked to it changes. */
export function useRecord<K extends Kind>(kind: K, id: string | null): Resource<DetailOf<K>> {
  return useResource<DetailOf<K>>(
    id === null ? null : `${kind}/${encodeURIComponent(id)}`,
    ({ before, after }, detail) => {
      const concerns = (record: MeshRecord): boolean =>
        keyOf(record) === keyOf({ kind, id: detail?.id ?? id ?? "" }) ||
        (detail?.links ?? []).some((group) =>
          passesFilters(record, parseListQuery(group.kind, new URLSearchParams(group.query))),
        );
      return [before, after].some((record) => record !== null && concerns(record));
    },
  );
}
