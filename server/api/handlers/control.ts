import { hasRole } from "@/lib/api/access";
import type { Plan, Receipt } from "@/lib/api/commands";
import { Refusal } from "@/lib/errors/refusal";
import type { Kind, RecordOf } from "@/lib/model/record";
import { Verdict } from "@/lib/model/verdict";
import type { CONTROL_ROUTES } from "@/lib/routes/control";
import type { CallerContext, Handlers } from "@/server/api/http/handler";
import { decideBatch, planBatch } from "@/server/commands/batch";
import { changeBudget } from "@/server/commands/budget";
import type { CommandContext } from "@/server/commands/context";
import { giveUp, sendAgain } from "@/server/commands/deliveries";
import { planDirective, sendDirective, stopWaiting } from "@/server/commands/directive";
import { nameAgent } from "@/server/commands/naming";
import { planFor } from "@/server/commands/plan";
import { resolveFlag, verifyClaim } from "@/server/commands/review";
import { triage, undoTriage } from "@/server/commands/triage";
import { giveVerdict } from "@/server/commands/verdict";
import { verdictTargetOf } from "@/server/commands/verdict-target";
import { byId } from "@/server/index/select";
import { maskJson } from "@/server/platform/secrets/mask";
import { stored } from "@/server/platform/sql";
import { hostsOf } from "@/server/queries/hosts";
import { recordOr404 } from "@/server/queries/record";

const UNNAMED = "(your key's name)";

interface RecordRequest extends CallerContext {
  params: { id: string };
}

/**
 * Makes a handler that runs a command on one record, and returns the record and any delivery
 * failure.
 */
function onRecord<K extends Kind, Body>(
  kind: K,
  command: (context: CommandContext, actor: string, id: string, body: Body) => Promise<Receipt>,
): (context: RecordRequest & { actor: string; body: Body }) => Promise<RecordOf<K> & Receipt> {
  return async ({ commands, reader, actor, params: { id }, body }) => {
    const before = recordOr404(reader, kind, id);
    const receipt = await command(commands, actor, id, body);
    return { ...(byId(reader, kind, id) ?? before), ...receipt };
  };
}

/** What `?verdict=&reason=` would write, without writing it. */
function plan(
  kind: "approvals" | "rounds",
  { commands, caller, params, query }: RecordRequest,
): Plan {
  const verdict = Verdict.safeParse(query.get("verdict") ?? "approve").data;
  if (!verdict) throw new Refusal(400, `"verdict" is one of: ${Verdict.options.join(", ")}.`);
  const actor = caller.name ?? UNNAMED;
  const planned = planFor(commands, verdictTargetOf(commands, kind, params.id), {
    actor,
    verdict,
    reason: query.get("reason") || null,
    conditions: query.getAll("conditions"),
  });
  // The terms of a first approval come from the journal, unmasked. Only a second operator needs them so.
  if (!planned.twoOperators || hasRole(caller, "operator")) return planned;
  return { ...planned, twoOperators: stored(maskJson(JSON.stringify(planned.twoOperators))) };
}

export const controlHandlers: Handlers<typeof CONTROL_ROUTES> = {
  "GET approvals/{id}/plan": (context) => plan("approvals", context),
  "GET rounds/{id}/plan": (context) => plan("rounds", context),
  "POST approvals/{id}/decision": onRecord("approvals", (commands, actor, id, body) =>
    giveVerdict(commands, actor, "approvals", id, body),
  ),
  "GET approvals/batch": ({ commands, query }) => ({
    items: planBatch(commands, query.getAll("id")),
  }),
  "POST approvals/batch": ({ commands, actor, body }) => decideBatch(commands, actor, body),
  "POST rounds/{id}/override": onRecord("rounds", (commands, actor, id, body) =>
    giveVerdict(commands, actor, "rounds", id, body),
  ),
  "GET directives/plan": ({ commands, caller, query }) =>
    planDirective(commands, caller.name ?? UNNAMED, {
      to: query.getAll("to"),
      session: query.get("session") || null,
    }),
  "POST directives": ({ commands, actor, body }) => sendDirective(commands, actor, body),
  "POST followups/{id}/closure": onRecord("followups", stopWaiting),
  "POST budgets/{id}/change": onRecord("budgets", changeBudget),
  "POST flags/{id}/resolution": onRecord("flags", resolveFlag),
  "POST claims/{id}/verification": onRecord("claims", verifyClaim),
  "GET triage": ({ askJson, research, caller, query }) =>
    askJson("triageQueue", research.reviews.list(caller.audience), query.toString()),
  "GET triage/undermined": ({ askJson, research, caller }) =>
    askJson("undermined", research.reviews.list(caller.audience)),
  "POST triage": ({ commands, actor, body }) => triage(commands, actor, body),
  "POST triage/{entry}/undo": ({ commands, actor, params }) =>
    undoTriage(commands, actor, Number(params.entry)),
  "POST deliveries/{id}/abandonment": onRecord("deliveries", giveUp),
  "POST deliveries/{id}/retry": onRecord("deliveries", sendAgain),
  "GET merge-suggestions": ({ askJson }) => askJson("mergeSuggestions"),
  "POST agents/{id}/naming": ({ commands, actor, params, body }) =>
    nameAgent(commands, actor, params.id, body),
  "GET breaker": ({ commands, query }) => commands.breaker.state(query.get("agent") || null),
  "POST breaker": async ({ commands, actor, body }) => ({
    ...(await commands.breaker.set(actor, body)),
    ...commands.breaker.state(body.agent),
  }),
  "GET hosts": ({ reader }) => ({ items: hostsOf(reader) }),
};
