import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { canonicalName } from "@/lib/agents/names";
import { HeldCall } from "@/lib/api/hook";
import { Refusal } from "@/lib/errors/refusal";
import type { Approval } from "@/lib/model/kinds/approvals";
import { type Rule, ruleTitleOf } from "@/lib/model/kinds/rules";
import { callTargetOf, judgeCall } from "@/lib/rules/judge";
import type { RuleBody } from "@/lib/rules/model";
import { hasWords, matchesRequest } from "@/lib/rules/requests";
import { MASK } from "@/lib/text/mask";
import { aliasesIn } from "@/server/index/other-ids";
import type { Journal } from "@/server/journal/journal";
import { type StoredRule, trackRule } from "@/server/journal/rules";
import type { Reader } from "@/server/queries/reader";
import { requestBodyOf } from "@/server/queries/request-rules";
import { type CommandContext, recordOnceIndexed } from "./context";

export interface Rules {
  /** A rule by its id, even if it has expired or was removed. */
  get: (id: string) => StoredRule | undefined;
  /** The rules that are in force for an agent, straight from the journal. */
  inForceFor: (agent: string) => StoredRule[];
  /** The rules in force that match a request, or a held tool call with `edit` as its input. */
  matching: (request: Approval, edit?: HeldCall["input"]) => StoredRule[];
  /** The ids of the rules in force that can give a verdict: those on requests, and all that deny. */
  deciding: () => string[];
}

export function followRules(journal: Journal, reader: Reader): Rules {
  const rules = new Map<string, StoredRule>();
  journal.follow((entry) => void trackRule(rules, entry));

  function inForce(): StoredRule[] {
    return [...rules.values()].filter(
      ({ removedBy, until }) => removedBy === null && !(Date.parse(until ?? "") <= Date.now()),
    );
  }

  function inForceFor(agent: string): StoredRule[] {
    // The hook asks before every tool call, so the aliases are read once, and not for each rule.
    const aliases = aliasesIn(reader);
    const id = canonicalName(agent, aliases);
    return inForce().filter(
      (rule) => rule.agent === null || canonicalName(rule.agent, aliases) === id,
    );
  }

  return {
    get: (id) => rules.get(id),
    inForceFor,
    matching(request, edit) {
      const own = inForceFor(request.agent ?? "");
      // The hook judged the call with its secrets, so a mask must not change which rules match it.
      const body =
        own.length > 0 ? requestBodyOf(reader, request, { reveal: request.toolCall }) : null;
      const held = request.toolCall ? HeldCall.safeParse(body).data : undefined;
      const call = held && { ...held, target: callTargetOf(edit ?? held.input) };
      return own.filter(({ tool, request: match, ...rule }) => {
        if (match) return matchesRequest(match, request, body);
        if (!call || !tool || rule.dailyUsd !== null) return false;
        // A `deny` rule that only may match a command leaves it to a person.
        return judgeCall([{ ...rule, tool }], call, Date.now())?.action === rule.action;
      });
    },
    deciding: () =>
      inForce().flatMap(({ id, request, action }) => (request || action === "deny" ? id : [])),
  };
}

function whyRefused(rules: Rules, body: RuleBody): string | null {
  const { action, tool, pattern, until, overrides, dailyUsd, request, twoOperators } = body;
  if (Boolean(tool) === Boolean(request)) return 'A rule has either a "tool" or a "request".';
  if (tool && (/[(),]|[^\s|]\s+[^\s|]/.test(tool) || !/[^\s|]/.test(tool)))
    return "No tool has that name. Give only a name, such as Bash, or several, as in Edit|Write. A command or a path goes in the pattern.";
  if (pattern?.includes(MASK))
    return "The pattern holds the mask of a secret, so it would match nothing. Put a * in its place.";
  if (request && (pattern || overrides || dailyUsd))
    return 'A rule on requests takes no "pattern", "overrides" or "dailyUsd".';
  if (request && !until) return 'A rule on requests needs an expiry, as "until".';
  if (request?.words && !hasWords(request.words))
    return "The words have no letter or digit to match.";
  if (twoOperators && action !== "ask") return 'Only an "ask" rule can require two operators.';
  if (overrides && rules.get(overrides)?.twoOperators)
    return "A rule that requires two operators cannot be overridden.";
  if (until && Date.parse(until) <= Date.now()) return "That time has passed.";
  if (dailyUsd && (action !== "deny" || tool !== "*" || pattern))
    return 'A daily limit is a "deny" rule on the tool "*", with no pattern.';
  if (overrides && (action !== "allow" || rules.get(overrides)?.action !== "ask"))
    return 'Only an "allow" rule overrides another, and that must be an "ask" rule.';
  return null;
}

export async function addRule(
  context: CommandContext,
  actor: string,
  body: RuleBody,
): Promise<Rule> {
  const refusal = whyRefused(context.rules, body);
  if (refusal !== null) throw new Refusal(400, refusal);
  const { agent = null, action: effect, until = null } = body;
  const terms = {
    tool: body.tool ?? null,
    request: body.request ?? null,
    twoOperators: body.twoOperators ?? false,
    overrides: body.overrides ?? null,
    dailyUsd: body.dailyUsd ?? null,
    pattern: body.pattern || null,
    agent,
    until,
  };
  const id = randomUUID();
  await context.journal.append(actor, () => {
    // With two copies of a rule, removing one would seem to end it, while the other still applied.
    const copy = context.rules
      .inForceFor(agent ?? "")
      .filter((rule) => (rule.agent === null) === (agent === null))
      // A copy may name the same agent in another case, or by an alias.
      .find((rule) =>
        isDeepStrictEqual(rule, { ...rule, ...terms, action: effect, agent: rule.agent }),
      );
    if (copy) throw new Refusal(409, `${copy.by} has already added that rule.`);
    return { action: "rule.added", id, effect, ...terms };
  });
  return recordOnceIndexed(context, "rules", id);
}

export async function removeRule(
  { journal, rules }: CommandContext,
  actor: string,
  id: string,
): Promise<void> {
  await journal.append(actor, () => {
    const rule = rules.get(id);
    if (!rule) throw new Refusal(404, `There is no rule with the id "${id}".`);
    if (rule.removedBy !== null)
      throw new Refusal(409, `${rule.removedBy} has already removed that rule.`);
    return { action: "rule.removed", id, title: ruleTitleOf(rule) };
  });
}
