import type { NamingBody, Receipt } from "@/lib/api/commands";
import { Refusal } from "@/lib/errors/refusal";
import { ruleTitleOf } from "@/lib/model/kinds/rules";
import { recordOr404 } from "@/server/queries/record";
import type { CommandContext } from "./context";
import { recordAndDeliver } from "./deliveries";

/** Changes only how names are shown. Nothing is written to an agent, and no record is altered. */
export async function nameAgent(
  context: CommandContext,
  actor: string,
  id: string,
  body: NamingBody,
): Promise<Receipt> {
  const agent = recordOr404(context.reader, "agents", id);
  const event = { action: "agent.named", change: body.action, agent: agent.id } as const;
  if (!("other" in body)) {
    if (agent.retired === (body.action === "retire"))
      throw new Refusal(409, `${agent.id} is ${agent.retired ? "already" : "not"} retired.`);
    return recordAndDeliver(context, actor, { ...event, other: null });
  }
  if (body.action === "split") {
    const other = body.other.toLowerCase();
    if (!agent.aliases.includes(other))
      throw new Refusal(404, `${agent.id} has no other name "${body.other}".`);
    return recordAndDeliver(context, actor, { ...event, other });
  }
  const other = recordOr404(context.reader, "agents", body.other);
  if (other.id === agent.id) throw new Refusal(409, `Both are names of ${agent.id} already.`);
  return recordAndDeliver(context, actor, () => {
    // After a merge, a rule that approves one agent's requests would approve the other's too.
    const allowing = [agent, other]
      .flatMap((each) => context.rules.inForceFor(each.id))
      .find((rule) => rule.action === "allow" && rule.agent !== null);
    if (allowing && body.action === "merge")
      throw new Refusal(
        409,
        `A merge would widen the rule “${ruleTitleOf(allowing)}” to both agents. Remove that rule first.`,
      );
    return { ...event, other: other.id };
  });
}
