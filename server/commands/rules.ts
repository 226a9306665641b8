import { randomUUID } from "node:crypto";
import { Refusal } from "@/lib/errors/refusal";
import { ruleTitleOf } from "@/lib/model/kinds/rules";
import type { RuleBody } from "@/lib/rules/model";
import { type StoredRule, trackRule } from "@/server/journal/rules";
import { agentNamed } from "./addressees";
import type { CommandContext } from "./context";

export interface Rules {
  /** Resolves to the new rule's id. */
  add: (actor: string, body: RuleBody) => Promise<string>;
  remove: (actor: string, id: string) => Promise<void>;
  /** The rules that are in force for an agent, straight from the journal. */
  inForceFor: (agent: string) => StoredRule[];
}

export function openRules({ journal, reader }: CommandContext): Rules {
  const rules = new Map<string, StoredRule>();
  journal.follow((entry) => void trackRule(rules, entry));
  const currentName = (name: string): string => agentNamed(reader, name)?.id ?? name.toLowerCase();

  function whyRefused({
    action,
    tool,
    pattern,
    until,
    overrides,
    dailyUsd,
  }: RuleBody): string | null {
    if (until && Date.parse(until) <= Date.now()) return "That time has passed.";
    if (dailyUsd && (action !== "deny" || tool !== "*" || pattern))
      return 'A daily limit is a "deny" rule on the tool "*", with no pattern.';
    if (overrides && (action !== "allow" || rules.get(overrides)?.action !== "ask"))
      return 'Only an "allow" rule overrides another, and that must be an "ask" rule.';
    return null;
  }

  return {
    async add(actor, body) {
      const refusal = whyRefused(body);
      if (refusal !== null) throw new Refusal(400, refusal);
      const { tool, pattern, agent, action, until, overrides = null, dailyUsd = null } = body;
      const id = randomUUID();
      await journal.append(actor, {
        action: "rule.added",
        id,
        tool,
        effect: action,
        overrides,
        dailyUsd,
        pattern: pattern || null,
        agent: agent ?? null,
        until: until ? new Date(until).toISOString() : null,
      });
      return id;
    },
    async remove(actor, id) {
      await journal.append(actor, () => {
        const rule = rules.get(id);
        if (!rule) throw new Refusal(404, `There is no rule with the id "${id}".`);
        if (rule.removedBy !== null)
          throw new Refusal(409, `${rule.removedBy} has already removed that rule.`);
        return { action: "rule.removed", id, title: ruleTitleOf(rule) };
      });
    },
    inForceFor(agent) {
      const name = currentName(agent);
      return [...rules.values()].filter(
        (rule) =>
          rule.removedBy === null &&
          !(Date.parse(rule.until ?? "") <= Date.now()) &&
          (rule.agent === null || currentName(rule.agent) === name),
      );
    },
  };
}
