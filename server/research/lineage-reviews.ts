import { Refusal } from "@/lib/errors/refusal";
import type { Review, SignedReview } from "@/lib/lineage/model";
import { pairOf } from "@/lib/lineage/recover";
import type { Decision } from "@/lib/model/kinds/decisions";
import type { Audience } from "@/lib/model/tier";
import { isAfter } from "@/lib/time/days";
import { momentOf } from "@/lib/time/moment";
import { timezoneOf } from "@/server/index/file";
import { currentId } from "@/server/index/other-ids";
import type { Journal } from "@/server/journal/journal";
import { wholeGraph } from "@/server/queries/lineage/lineage";
import { tiesOf } from "@/server/queries/lineage/ties";
import type { Reader } from "@/server/queries/reader";
import { recordOr404 } from "@/server/queries/record";

/** The latest review of each lineage link, and of each tie of a decision to a message. */
export interface Reviews {
  list: (audience: Audience) => SignedReview[];
  give: (actor: string, reader: Reader, review: Review) => Promise<SignedReview>;
}

/** Refuses a review of a link that cannot be made. Returns the parent's key. */
function checkLink(
  reader: Reader,
  child: Decision,
  given: Review,
  earlier: SignedReview[],
): string {
  const parent = recordOr404(reader, "decisions", given.parentId);
  if (given.action === "add" && child.id === parent.id)
    throw new Refusal(400, "A decision cannot derive from itself.");
  const { edges, rejected } = wholeGraph(reader, earlier);
  const exists = [...edges, ...rejected].some((edge) => pairOf(edge) === pairOf(given));
  if (given.action !== "add" && !exists)
    throw new Refusal(404, `There is no link from ${child.key} to ${parent.key}. Add it first.`);
  return parent.key;
}

/** Refuses a review of a tie that cannot be made. Returns the message's session and filename. */
function checkTie(reader: Reader, child: Decision, given: Review, earlier: SignedReview[]): string {
  const message = recordOr404(reader, "messages", given.parentId);
  const name = `${message.session}/${message.filename}`;
  if (isAfter(momentOf(message), momentOf(child), timezoneOf(reader)))
    throw new Refusal(400, `${name} was written after ${child.key}, so it cannot be its evidence.`);
  const { ties, suggested, rejected } = tiesOf(reader, child, earlier);
  const exists = [...ties, ...suggested, ...rejected].some((tie) => tie.message.id === message.id);
  if (given.action !== "add" && !exists)
    throw new Refusal(404, `${name} is not tied to ${child.key}. Add it first.`);
  return name;
}

export function openReviews(journal: Journal): Reviews {
  const latest = new Map<string, SignedReview>();
  journal.follow(({ event, actor: by, at }) => {
    if (event.action !== "lineage.reviewed") return;
    const { childId, parentId, parentKind, review: action, note } = event;
    // Delete first, to keep reviews in the order given. One link can have reviews under several
    // ids.
    latest.delete(pairOf(event));
    latest.set(pairOf(event), { childId, parentId, parentKind, action, note, by, at });
  });

  async function give(actor: string, reader: Reader, asked: Review): Promise<SignedReview> {
    const { action: review, parentKind, note } = asked;
    const child = recordOr404(reader, "decisions", asked.childId);
    const ids = {
      childId: child.id,
      parentId: currentId(reader, parentKind ?? "decisions", asked.parentId),
    };
    const given = { ...asked, ...ids };
    const check = parentKind === "messages" ? checkTie : checkLink;
    const parent = check(reader, child, given, [...latest.values()]);
    const { at } = await journal.append(actor, {
      action: "lineage.reviewed",
      review,
      ...ids,
      ...(parentKind && { parentKind }),
      note,
      agent: child.agent,
      child: child.key,
      parent,
    });
    return { ...given, by: actor, at };
  }

  return {
    list: (audience) =>
      [...latest.values()].map((each) =>
        audience === "full" ? each : { ...each, by: null, note: "" },
      ),
    give,
  };
}
