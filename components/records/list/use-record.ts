import { recordKeyOf } from "@/components/records/format/record-key";
import { type Resource, useResource } from "@/components/records/live/use-resource";
import { passesFilters } from "@/lib/list/match";
import { parseListQuery } from "@/lib/list/query";
import type { Kind, MeshRecord, RecordDetail, RecordOf, RecordText } from "@/lib/model/record";

export type DetailOf<K extends Kind> = RecordOf<K> &
  RecordText &
  Pick<RecordDetail, "body" | "links" | "whyNoBody">;

/**
 * Whether a new record may be linked to the one on show. Some links are lists of ids, so their
 * filters cannot match a new record. In one session, a message can answer or follow another, and a
 * gate or a PSQ score can name one.
 */
export function mayBeLinked(shown: MeshRecord, arrival: MeshRecord): boolean {
  const [message, other] = shown.kind === "messages" ? [shown, arrival] : [arrival, shown];
  return (
    message.kind === "messages" &&
    (other.kind === "messages" || other.kind === "gates" || other.kind === "psq-scores") &&
    other.session === message.session
  );
}

/** One record with its body and links, read again when it or anything linked to it changes. */
export function useRecord<K extends Kind>(kind: K, id: string | null): Resource<DetailOf<K>> {
  const resource: Resource<unknown> = useResource(
    "GET {list}/{id}",
    id === null ? null : { list: kind, id },
    ({ before, after }, detail) => {
      const concerns = (record: MeshRecord): boolean =>
        recordKeyOf(record) === recordKeyOf({ kind, id: detail?.id ?? id ?? "" }) ||
        (detail?.links ?? []).some((group) =>
          passesFilters(record, parseListQuery(group.kind, group.query)),
        );
      const mayAddLink = detail !== null && after !== null && !before && mayBeLinked(detail, after);
      return mayAddLink || [before, after].some((record) => record !== null && concerns(record));
    },
  );
  // eslint-disable-next-line @typescript-eslint/consistent-type-assertions -- a kind's list holds that kind
  return resource as Resource<DetailOf<K>>;
}
