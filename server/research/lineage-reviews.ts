import { Refusal } from "@/lib/errors/refusal";
import type { Review, SignedReview } from "@/lib/lineage/model";
import { pairOf } from "@/lib/lineage/recover";
import type { Audience } from "@/lib/model/tier";
import { currentId } from "@/server/index/other-ids";
import type { Journal } from "@/server/journal/journal";
import { wholeGraph } from "@/server/queries/lineage/lineage";
import type { Reader } from "@/server/queries/reader";

/** The latest review of each lineage link. */
export interface Reviews {
  list: (audience: Audience) => SignedReview[];
  give: (actor: string, reader: Reader, review: Review) => Promise<SignedReview>;
}

export function openReviews(journal: Journal): Reviews {
  const latest = new Map<string, SignedReview>();
  journal.follow(({ event, actor: by, at }) => {
    if (event.action !== "lineage.reviewed") return;
    const { childId, parentId, review: action, note } = event;
    // Delete first, to keep reviews in the order given. One link can have reviews under several
    // ids.
    latest.delete(pairOf(event));
    latest.set(pairOf(event), { childId, parentId, action, note, by, at });
  });

  async function give(actor: string, reader: Reader, asked: Review): Promise<SignedReview> {
    const childId = currentId(reader, "decisions", asked.childId);
    const parentId = currentId(reader, "decisions", asked.parentId);
    const given = { ...asked, childId, parentId };
    const { action: review, note } = given;
    const { nodes, edges, rejected } = wholeGraph(reader, [...latest.values()]);
    const [child, parent] = [childId, parentId].map((id) => nodes.find((node) => node.id === id));
    if (!child || !parent)
      throw new Refusal(404, `There is no decision with the id "${child ? parentId : childId}".`);
    const link = [...edges, ...rejected].find((edge) => pairOf(edge) === pairOf(given));
    if (review === "add" && child === parent)
      throw new Refusal(400, "A decision cannot derive from itself.");
    if (review !== "add" && !link) {
      throw new Refusal(404, `There is no link from ${child.key} to ${parent.key}. Add it first.`);
    }
    const names = { agent: child.agent, child: child.key, parent: parent.key };
    const { at } = await journal.append(actor, {
      action: "lineage.reviewed",
      review,
      childId,
      parentId,
      note,
      ...names,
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
