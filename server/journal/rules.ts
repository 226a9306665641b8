import type { Base } from "@/lib/model/base";
import type { Rule } from "@/lib/model/kinds/rules";
import type { JournalEntry } from "./entry";

export type StoredRule = Omit<Rule, keyof Base | "kind"> &
  Pick<Rule, "id" | "agent"> & { at: string };

/** Applies an entry to the rules so far, and returns the rule that it adds or removes, if any. */
export function trackRule(
  rules: Map<string, StoredRule>,
  { event, actor: by, at }: JournalEntry,
): StoredRule | undefined {
  if (event.action === "rule.added") {
    const { action, effect, request = null, twoOperators = false, ...rule } = event;
    rules.set(rule.id, { ...rule, request, twoOperators, action: effect, at, by, removedBy: null });
  } else if (event.action === "rule.removed") {
    const rule = rules.get(event.id);
    if (rule) rules.set(rule.id, { ...rule, removedBy: by });
  } else return undefined;
  return rules.get(event.id);
}
