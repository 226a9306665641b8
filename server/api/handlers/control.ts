import type { Plan, Receipt } from "@/lib/api/commands";
import { Refusal } from "@/lib/errors/refusal";
import type { Kind, RecordOf } from "@/lib/model/record";
import { Verdict } from "@/lib/model/verdict";
import type { CONTROL_ROUTES } from "@/lib/routes/control";
import type { CallerContext, Handlers } from "@/server/api/http/handler";
import type { Commands } from "@/server/commands/commands";
import { recordOr404 } from "@/server/commands/context";
import { byId } from "@/server/index/select";
import { hostsOf } from "@/server/queries/hosts";
import { recorded } from "./recorded";

const UNNAMED = "(your key's name)";

interface OnRecord extends CallerContext {
  params: { id: string };
}

/**
 * Makes a handler that runs a command on one record, and returns the record and any delivery
 * failure.
 */
function command<K extends Kind, Body>(
  kind: K,
  give: (commands: Commands, actor: string, id: string, body: Body) => Promise<Receipt>,
): (asked: OnRecord & { actor: string; body: Body }) => Promise<RecordOf<K> & Receipt> {
  return async ({ commands, reader, actor, params: { id }, body }) => {
    const before = recordOr404({ reader }, kind, id);
    const receipt = await give(commands, actor, id, body);
    return { ...(byId(reader, kind, id) ?? before), ...receipt };
  };
}

/** What `?verdict=&reason=` would write, without writing it. */
function plan(kind: "approvals" | "rounds", { commands, caller, params, query }: OnRecord): Plan {
  const verdict = Verdict.safeParse(query.get("verdict") ?? "approve").data;
  if (!verdict) throw new Refusal(400, `"verdict" is one of: ${Verdict.options.join(", ")}.`);
  const actor = caller.name ?? UNNAMED;
  return commands.plan(kind, params.id, {
    actor,
    verdict,
    reason: query.get("reason") || null,
    conditions: query.getAll("conditions"),
  });
}

export const controlHandlers: Handlers<typeof CONTROL_ROUTES> = {
  "GET approvals/{id}/plan": (asked) => plan("approvals", asked),
  "GET rounds/{id}/plan": (asked) => plan("rounds", asked),
  "POST approvals/{id}/decision": command("approvals", (commands, actor, id, body) =>
    commands.decide(actor, "approvals", id, body),
  ),
  "GET approvals/batch": ({ commands, query }) => ({
    items: commands.planBatch(query.getAll("id")),
  }),
  "POST approvals/batch": ({ commands, actor, body }) => commands.decideBatch(actor, body),
  "POST rounds/{id}/override": command("rounds", (commands, actor, id, body) =>
    commands.decide(actor, "rounds", id, body),
  ),
  "GET directives/plan": ({ commands, caller, query }) =>
    commands.planDirective(caller.name ?? UNNAMED, {
      to: query.getAll("to"),
      session: query.get("session") || null,
    }),
  "POST directives": async ({ commands, engine, actor, body }) => {
    const { id, failure } = await commands.direct(actor, body);
    return { ...(await recorded(engine, "directives", id)), failure };
  },
  "POST followups/{id}/closure": command("followups", (commands, actor, id, { note }) =>
    commands.stopWaiting(actor, id, note),
  ),
  "POST budgets/{id}/change": command("budgets", (commands, actor, id, body) =>
    commands.changeBudget(actor, id, body),
  ),
  "POST flags/{id}/resolution": command("flags", (commands, actor, id, { note }) =>
    commands.resolveFlag(actor, id, note),
  ),
  "POST claims/{id}/verification": command("claims", (commands, actor, id, { note }) =>
    commands.verifyClaim(actor, id, note),
  ),
  "GET triage": ({ askJson, research, caller, query }) =>
    askJson("triageQueue", research.reviews.list(caller.audience), query.toString()),
  "GET triage/undermined": ({ askJson, research, caller }) =>
    askJson("undermined", research.reviews.list(caller.audience)),
  "POST triage": ({ commands, actor, body }) => commands.triage(actor, body),
  "POST triage/{entry}/undo": ({ commands, actor, params }) =>
    commands.undoTriage(actor, Number(params.entry)),
  "POST deliveries/{id}/abandonment": command("deliveries", (commands, actor, id, { note }) =>
    commands.giveUp(actor, id, note),
  ),
  "POST deliveries/{id}/retry": command("deliveries", (commands, actor, id) =>
    commands.sendAgain(actor, id),
  ),
  "GET merge-suggestions": ({ askJson }) => askJson("mergeSuggestions"),
  "POST agents/{id}/naming": ({ commands, actor, params, body }) =>
    commands.nameAgent(actor, params.id, body),
  "GET breaker": ({ commands, query }) => commands.breakerState(query.get("agent") || null),
  "POST breaker": async ({ commands, actor, body }) => ({
    ...(await commands.setBreaker(actor, body)),
    ...commands.breakerState(body.agent),
  }),
  "GET hosts": ({ reader }) => ({ items: hostsOf(reader) }),
};
