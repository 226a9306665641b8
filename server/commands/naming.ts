import type { NamingBody } from "@/lib/api/commands";
import { Refusal } from "@/lib/errors/refusal";
import type { JournalEntry } from "@/server/journal/entry";
import { type CommandContext, recordOr404 } from "./context";

/** Changes only how names are shown. Nothing is written to an agent, and no record is altered. */
export function nameAgent(
  context: CommandContext,
  actor: string,
  id: string,
  body: NamingBody,
): Promise<JournalEntry> {
  const agent = recordOr404(context, "agents", id);
  const event = { action: "agent.named", change: body.action, agent: agent.id } as const;
  if (!("other" in body)) {
    if (agent.retired === (body.action === "retire"))
      throw new Refusal(409, `${agent.id} is ${agent.retired ? "already" : "not"} retired.`);
    return context.journal.append(actor, { ...event, other: null });
  }
  if (body.action === "split") {
    const other = body.other.toLowerCase();
    if (!agent.aliases.includes(other))
      throw new Refusal(404, `${agent.id} has no other name "${body.other}".`);
    return context.journal.append(actor, { ...event, other });
  }
  const other = recordOr404(context, "agents", body.other);
  if (other.id === agent.id) throw new Refusal(409, `Both are names of ${agent.id} already.`);
  return context.journal.append(actor, { ...event, other: other.id });
}
