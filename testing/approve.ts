import { DecisionBody, type Receipt } from "@/lib/api/commands";
import type { CommandContext } from "@/server/commands/context";
import { giveVerdict } from "@/server/commands/verdict";

/** Approves a request, with no reason and no conditions. */
export function approveRequest(
  commands: CommandContext,
  actor: string,
  { id, cid }: { id: string; cid: string },
): Promise<Receipt> {
  const body = DecisionBody.parse({ verdict: "approve", cid });
  return giveVerdict(commands, actor, "approvals", id, body);
}
