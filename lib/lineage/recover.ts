import { type Decision, UNKNOWN_PARENT } from "@/lib/model/kinds/decisions";
import { indexKeys } from "./key-index";
import { bestMatches, type KeyMatch } from "./match";
import type { Basis, Edge, Graph, SignedReview, Unresolved } from "./model";
import { splitAtAnd, keysWithin, type Reference, referencesIn } from "./references";

const CANDIDATES_SHOWN = 10;

/** Every decision's parents: from the column, then the prose, then the reviews, oldest first. */
export function recoverGraph(nodes: Decision[], reviews: SignedReview[] = []): Graph {
  const keys = indexKeys(nodes);
  const byKey = new Map(
    nodes.flatMap((node) => heldAs(node, node.key).map((name) => [name, node])),
  );
  const links = new Map<string, Edge>();
  const unresolved = new Map<string, Unresolved>();

  function link(child: Decision, parent: Decision, basis: Basis): Edge {
    const ends = { child: child.key, parent: parent.key, childId: child.id, parentId: parent.id };
    const edge = links.get(pairOf(ends)) ?? {
      ...ends,
      basis,
      rule: null,
      words: null,
      review: null,
    };
    links.set(pairOf(ends), edge);
    return edge;
  }

  function follow(child: Decision, reference: Reference): void {
    const matches = bestMatches(reference, child, keys);
    const halves = isSure(matches) ? [] : splitAtAnd(reference);
    if (halves.some((half) => isSure(bestMatches(half, child, keys)))) {
      for (const half of halves) follow(child, half);
      return;
    }
    const within = matches.length === 0 ? keysWithin(reference) : [];
    const spelled = within.filter(({ name }) => keys.spelled(name).length > 0);
    if (spelled.length > 0) {
      for (const key of spelled) follow(child, key);
      return;
    }
    const { words } = reference;
    const only = matches.length === 1 ? matches[0] : undefined;
    if (only && only.decision !== child) {
      const edge = link(child, only.decision, "inferred");
      edge.rule ??= only.rule;
      edge.words ??= words;
      return;
    }
    leaveUnresolved(child, words, matches);
  }

  /** A single match here is the child itself. */
  function leaveUnresolved(child: Decision, words: string, matches: KeyMatch[]): void {
    const rivals = matches.length > 1 ? matches.slice(0, CANDIDATES_SHOWN) : [];
    unresolved.set(`${child.id} ${words}`, {
      child: child.key,
      childId: child.id,
      words,
      why: rivals.length > 0 ? "ambiguous" : matches.length > 0 ? "itself" : "unknown",
      candidates: rivals.map(({ decision }) => decision.key),
      sessions: [],
    });
  }

  for (const child of nodes) {
    const stated = heldAs(child, child.derivesFrom).flatMap((name) => byKey.get(name) ?? [])[0];
    if (stated) link(child, stated, "stated");
    for (const caveat of child.caveats.filter((each) => each.startsWith(UNKNOWN_PARENT)))
      leaveUnresolved(child, caveat.slice(UNKNOWN_PARENT.length), []);
    for (const text of [child.text, child.evidence]) {
      for (const reference of referencesIn(text ?? "")) follow(child, reference);
    }
  }

  const byId = new Map(nodes.map((node) => [node.id, node]));
  for (const review of new Map(reviews.map((each) => [pairOf(each), each])).values()) {
    const child = byId.get(review.childId);
    const parent = byId.get(review.parentId);
    // If the text no longer gives a reviewed link, it is kept with the basis `added`.
    if (child && parent && review.action !== "withdraw")
      link(child, parent, "added").review = review;
  }

  const all = [...links.values()];
  return {
    nodes,
    edges: all.filter(({ review }) => review?.action !== "reject"),
    rejected: all.filter(({ review }) => review?.action === "reject"),
    unresolved: [...unresolved.values()],
  };
}

/** Qualifies a key with each agent that holds the decision, since keys are unique only per agent. */
function heldAs({ agent, alsoHeldBy = [] }: Decision, key: string | null): string[] {
  return [agent, ...alsoHeldBy].map((holder) => JSON.stringify([holder, key]));
}

function isSure(matches: KeyMatch[]): boolean {
  return matches.length === 1 && matches[0]?.rule !== "overlap";
}

export function pairOf({ childId, parentId }: Pick<Edge, "childId" | "parentId">): string {
  return `${childId} ${parentId}`;
}
