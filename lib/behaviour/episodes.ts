import { type Aliases, canonicalName } from "@/lib/agents/names";
import { groupsOf } from "@/lib/data/groups";
import type { BehaviourEvent, Episode } from "@/lib/model/kinds/episodes";

export const CATEGORIES =
  "observation assumption inference decision action tool_result validation correction contradiction retry state_transition handoff completion blocker".split(
    " ",
  );

export interface PlacedEvent extends BehaviourEvent {
  task: string;
  agent: string;
  session: string | null;
  tool: string | null;
}

export type Attempt = Pick<
  Episode,
  "task" | "session" | "approach" | "outcome" | "marks" | "asserts" | "roots" | "events"
> & { agent: string };

const ACTING = ["action", "retry"];
const JUDGING = ["tool_result", "validation"];
const CLOSING = ["handoff", "blocker"];
/**
 * These types only remark on earlier events, although their categories are those of an action, a
 * result or a blocker.
 */
const REMARKS = [
  "action_accounting_recorded",
  "support_action_recorded",
  "progress_relation_fused",
  "attempt_failure_recorded",
  "recovery_epoch_recorded",
  "host_blocker_recorded",
  "host_blocker_cleared",
  "system_one_outcome",
  "behavior_intervention_assessed",
];
/** An episode with this many actions and no success was costly. */
const MANY_ACTIONS = 3;
const MOST_ROOTS = 50;
const SUCCESS =
  /^(success(ful(ly)?)?|succeed(ed|s)?|pass(ed|es|ing)?|ok|done|completed?|verified|validated|confirmed|changed|good|true|exit 0$)(?![a-z])/;
const FAILURE =
  /^(fail|error|timeout|timed|denied|blocked|rejected|bad$|false|non-?zero|exit -?[1-9])/;

function isAmong(categories: string[], { category, type }: BehaviourEvent): boolean {
  return categories.includes(category) && !REMARKS.includes(type ?? "");
}

/** What a result means, by its first word. */
export function outcomeIn(result: string): Episode["outcome"] | "not applicable" {
  const said = result.toLowerCase();
  if (/^(not[-_ ]?applicable|n\/a)/.test(said)) return "not applicable";
  if (/^(no[-_ ]?(change|op(eration)?(?![a-z])|effect)|unchanged)/.test(said)) return "no change";
  if (FAILURE.test(said)) return "failure";
  return SUCCESS.test(said) ? "success" : null;
}

function outcomeOf({ category, result }: BehaviourEvent): Episode["outcome"] {
  if (category === "blocker") return "failure";
  const outcome = outcomeIn(result ?? "");
  return outcome === "not applicable" ? null : outcome;
}

/** Whether an event should state a result, but has none that is understood. */
export function isUnjudged(event: BehaviourEvent): boolean {
  return isAmong(JUDGING, event) && outcomeIn(event.result ?? "") === null;
}

function claimsCompletion({ category, type }: BehaviourEvent): boolean {
  return category === "completion" || type === "completion_claim";
}

function endsEpisode(event: BehaviourEvent): boolean {
  return (
    isAmong(CLOSING, event) ||
    claimsCompletion(event) ||
    (isAmong(JUDGING, event) && outcomeOf(event) !== null)
  );
}

/** Splits one agent's events in one task after each result, claim, handoff and blocker. */
function splitIntoEpisodes(events: PlacedEvent[]): [PlacedEvent, ...PlacedEvent[]][] {
  let closed = 0;
  return groupsOf(events, (event) => String(endsEpisode(event) ? closed++ : closed));
}

/** How an episode's cost was wasted, or null if it was not. */
function wasteOf(outcome: Episode["outcome"], actions: number): string | null {
  if (outcome === "no change") return "It acted, and nothing changed.";
  const isCostly = outcome === "failure" && actions >= MANY_ACTIONS;
  return isCostly ? `${actions} actions ended in failure.` : null;
}

/** Builds the episodes of a file's events, and marks the patterns in each. */
export function episodesOf(unordered: PlacedEvent[], aliases: Aliases): Attempt[] {
  const all = unordered.toSorted((a, b) => Date.parse(a.at) - Date.parse(b.at));
  const inTask = new Map(all.map((event) => [`${event.task}/${event.key}`, event]));
  const unique = new Map(
    groupsOf(all, ({ key }) => key).flatMap(([only, ...more]) =>
      more.length > 0 ? [] : [[only.key, only]],
    ),
  );
  /**
   * Resolves each reference to an event of the same task, or else to the only event with that id.
   * Any other reference names something outside the file, and stays a string.
   */
  const named = ({ task }: PlacedEvent, refs: string[]): (PlacedEvent | string)[] =>
    refs.map((ref) => inTask.get(`${task}/${ref}`) ?? unique.get(ref) ?? ref);
  const contradictions = new Map(
    all.flatMap((event) => named(event, event.invalidates).map((target) => [target, event.key])),
  );

  function rootsOf(events: PlacedEvent[]): string[] {
    const cited = new Set(events.flatMap((event) => named(event, event.evidence)));
    const roots = [];
    // Iterating a Set also visits the entries that are added during the loop.
    for (const each of cited) {
      if (typeof each === "string") roots.push(each);
      else if (each.evidence.length === 0) roots.push(`${each.key} of ${each.task}`);
      else if (cited.size < MOST_ROOTS)
        for (const further of named(each, each.evidence)) cited.add(further);
    }
    return roots;
  }

  function unsupported(claim: PlacedEvent): string | null {
    const contradiction = contradictions.get(claim);
    if (contradiction) return `Its claim of completion was contradicted by ${contradiction}.`;
    if (claim.evidence.length === 0) return "It claimed completion without evidence.";
    return named(claim, claim.evidence).every((each) => contradictions.has(each))
      ? "All the evidence for its claim was contradicted."
      : null;
  }

  const workOf = ({ task, agent }: PlacedEvent): string =>
    JSON.stringify([task, canonicalName(agent, aliases)]);
  return groupsOf(all, workOf).flatMap((own) => {
    /** How often each way has failed on each subject, since any other result for that subject. */
    const failures = new Map<string | null, Map<string, number>>();
    return splitIntoEpisodes(own).map((placed): Attempt => {
      const [{ task, agent, session }] = placed;
      const last = placed.at(-1) ?? placed[0];
      const actions = placed.filter((event) => isAmong(ACTING, event));
      const subject = actions.at(-1)?.subject ?? last.subject;
      const tool = actions.at(-1)?.tool ?? last.tool;
      const approach = tool && subject ? `${tool} on ${subject}` : (subject ?? tool);
      const claimed = claimsCompletion(last);
      const outcome = endsEpisode(last) && !claimed ? outcomeOf(last) : null;
      const marks: Episode["marks"] = [];

      if (placed.some(({ category }) => category === "correction")) failures.clear();
      if (outcome !== null && approach !== null) {
        // A blocker that follows no action is not another attempt at what failed before it.
        const isLoneBlocker = last.category === "blocker" && actions.length === 0;
        const way = JSON.stringify(isLoneBlocker ? [last.type] : tool);
        const ways = failures.get(subject) ?? new Map<string, number>();
        const earlier = ways.get(way) ?? 0;
        if (outcome === "failure") failures.set(subject, ways.set(way, earlier + 1));
        else failures.delete(subject);
        const again = outcome === "failure" && earlier > 0;
        marks.push({
          pattern: "repeated-failure",
          reason: again
            ? `Failure ${earlier + 1} of “${approach}”, with no correction between.`
            : null,
        });
      }
      if (claimed) marks.push({ pattern: "unsupported-claim", reason: unsupported(last) });
      if (outcome !== null && (actions.length > 0 || last.category === "tool_result")) {
        marks.push({ pattern: "wasted-cost", reason: wasteOf(outcome, actions.length) });
      }

      const affirms = claimed || (last.category === "validation" && outcome === "success");
      const events = placed.map(({ task, agent, session, tool, ...event }) => event);
      return {
        task,
        agent,
        session,
        approach,
        outcome,
        marks,
        asserts: affirms ? last.subject : null,
        roots: rootsOf(placed),
        events,
      };
    });
  });
}
