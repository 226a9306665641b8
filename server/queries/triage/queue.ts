import { z } from "zod";
import {
  type FlagOrClaim,
  MOST_TRIAGED,
  type QueueItem,
  QueuePart,
  type TriageQueue,
} from "@/lib/api/triage";
import { groupBy } from "@/lib/data/groups";
import { parseOrRefuse } from "@/lib/errors/validation";
import type { SignedReview } from "@/lib/lineage/model";
import { parseLimit } from "@/lib/list/query";
import { weigh } from "@/lib/statistics/debt-weight";
import { cutTo } from "@/lib/text/cut";
import { formatNumber } from "@/lib/text/words";
import { DAY } from "@/lib/time/moment";
import { count, select } from "@/server/index/select";
import { allOf, among, inMessages } from "@/server/queries/filter";
import { horizonOf } from "@/server/queries/horizon";
import { filterOf } from "@/server/queries/plan";
import type { Reader } from "@/server/queries/reader";
import { decisionsByMessage, handOversIn, MOST_DECISIONS, repliesIn } from "./dependents";

/** Debt that no decision or request depends on is stale once it was last raised this long ago. */
const STALE_MS = 7 * DAY;

const QueueQuery = z.object({
  kind: z.enum(["both", "flags", "claims"]).default("both"),
  show: QueuePart.default("open"),
  q: z.string().default(""),
  agent: z.string().default(""),
  session: z.string().default(""),
  "at.from": z.string().default(""),
  "at.below": z.string().default(""),
  since: z.string().default(""),
  before: z.string().default(""),
  limit: z.string().optional(),
});

/** Flags or claims with the same words are repeats, whatever their case, spacing or full stop. */
function wordingOf({ kind, text, id }: FlagOrClaim): string {
  const plain = text?.toLowerCase().replace(/\s+/g, " ");
  return `${kind} ${plain?.replace(/[ .]+$/, "") || id}`;
}

/** Ranks the flags and claims that match a query by what depends on them, with repeats as one item. */
export function triageQueue(
  reader: Reader,
  reviews: SignedReview[],
  params: URLSearchParams,
  now: number,
): TriageQueue {
  const given = Object.fromEntries([...params].filter(([, value]) => value !== ""));
  const { kind: asked, show, limit, ...filters } = parseOrRefuse(QueueQuery, given);
  return reader.atomically(() => {
    const dependents = decisionsByMessage(reader, reviews);
    const requests = groupBy(
      select(reader, "approvals", "WHERE status = 'pending'"),
      ({ messageId }) => messageId ?? "",
    );
    const notes: string[] = [];
    if (count(reader, "decisions") > MOST_DECISIONS)
      notes.push(`Only the latest ${MOST_DECISIONS} decisions were looked at.`);

    /** Up to `MOST_TRIAGED` matching records, and all that a decision or a request depends on. */
    function candidates(kind: FlagOrClaim["kind"]): FlagOrClaim[] {
      const state = { [kind === "flags" ? "resolved" : "closed"]: String(show === "closed") };
      const filter = filterOf(reader, kind, { ...filters, ...state });
      const first = `WHERE ${filter.sql} ORDER BY _n ${show === "stale" ? "ASC" : "DESC"} LIMIT ?`;
      const some = select(reader, kind, first, ...filter.params, MOST_TRIAGED + 1);
      if (some.length <= MOST_TRIAGED) return some;
      notes.push(
        `Of the ${kind} that nothing rests on, only the ${show === "stale" ? "oldest" : "latest"} ${formatNumber(MOST_TRIAGED)} are ranked.`,
      );
      const tied = allOf([
        inMessages(among("id", [...dependents.keys(), ...requests.keys()])),
        filter,
      ]);
      const all = [
        ...some.slice(0, MOST_TRIAGED),
        ...select(reader, kind, `WHERE ${tied.sql}`, ...tied.params),
      ];
      return [...new Map(all.map((record) => [record.id, record])).values()];
    }

    const records = (["flags", "claims"] as const)
      .filter((kind) => asked === "both" || asked === kind)
      .flatMap(candidates)
      .sort((a, b) => (b.at ?? "").localeCompare(a.at ?? "") || a.id.localeCompare(b.id));
    const repliesTo = repliesIn(reader, records);
    const handOverOf = handOversIn(reader);
    const isSnoozed = (record: FlagOrClaim): boolean =>
      Date.parse(record.triage?.until ?? "") > now && handOverOf(record) === undefined;
    const staleBefore = Date.parse(horizonOf(reader, now).at) - STALE_MS;

    function itemOf(repeats: [FlagOrClaim, ...FlagOrClaim[]]): QueueItem[] {
      const [record] = repeats;
      /** Collects what `of` gives for the messages of all the repeats, each once. */
      const over = <T>(of: (messageId: string) => T[] | undefined): T[] => [
        ...new Set(repeats.flatMap(({ messageId }) => (messageId && of(messageId)) || [])),
      ];
      const direct = over((id) => dependents.get(id)?.direct);
      const asking = over((id) => requests.get(id));
      const handOver = show === "closed" ? undefined : repeats.map(handOverOf).find(Boolean);
      const isStale =
        direct.length + asking.length === 0 && Date.parse(record.at ?? "") < staleBefore;
      if ((show === "handed") !== (handOver !== undefined) || (show === "stale" && !isStale))
        return [];
      const { weight, reasons } = weigh({
        requests: asking.map(({ subject }) => cutTo(subject, 80)),
        decisions: direct.map(({ key }) => key),
        derived: over((id) => dependents.get(id)?.derived).filter((each) => !direct.includes(each))
          .length,
        replies: over(repliesTo).length,
        times: repeats.length,
      });
      if (handOver)
        reasons.unshift(`It was handed to ${handOver.to.join(", ")}, and awaits a reply.`);
      return [{ record, ids: repeats.map(({ id }) => id), weight, reasons }];
    }

    const shown = records.filter(
      (record) => show === "closed" || isSnoozed(record) === (show === "snoozed"),
    );
    const lastClosed = ({ record }: QueueItem): string =>
      (show === "closed" && record.triage?.at) || "";
    const items = [...groupBy(shown, wordingOf).values()]
      .flatMap(itemOf)
      .sort(
        (a, b) =>
          lastClosed(b).localeCompare(lastClosed(a)) ||
          b.weight - a.weight ||
          b.record.kind.localeCompare(a.record.kind),
      );
    const ids = items.flatMap((item) => item.ids);
    return {
      items: items.slice(0, parseLimit(limit)),
      total: items.length,
      records: ids.length,
      ids: ids.slice(0, MOST_TRIAGED),
      notes,
    };
  });
}
