import { counted, someOf } from "@/lib/text/words";
import { sumOf } from "./rate";

/** What depends on the messages in which a flag or a claim was raised. */
export interface Dependents {
  /** The subjects of the requests that wait for a verdict. */
  requests: string[];
  /** The keys of the decisions that have one of the messages as evidence. */
  decisions: string[];
  /** How many further decisions derive from those. */
  derived: number;
  replies: number;
  /** How often it was raised. */
  times: number;
}

/** The weight of a flag or a claim, and a sentence for each thing that adds to it. */
export function weigh({ requests, decisions, derived, replies, times }: Dependents): {
  weight: number;
  reasons: string[];
} {
  const parts: [count: number, each: number, reason: string][] = [
    [requests.length, 20, `It is in a request that waits for a verdict: ${someOf(requests, 2)}.`],
    [decisions.length, 10, `Its message is evidence for ${someOf(decisions, 2)}.`],
    [derived, 5, `That is the ground of ${counted(derived, "further decision")}.`],
    [replies, 2, `Its message was answered ${replies === 1 ? "once" : `${replies} times`}.`],
    [times - 1, 1, `It was raised ${times} times.`],
  ];
  const reasons = parts.flatMap(([count, , reason]) => (count > 0 ? reason : []));
  return {
    weight: sumOf(parts, ([count, each]) => count * each),
    reasons: reasons.length > 0 ? reasons : ["Nothing is known to depend on it."],
  };
}
