import { join } from "node:path";
import type { NoteBody, Receipt } from "@/lib/api/commands";
import { Refusal } from "@/lib/errors/refusal";
import { titleOf } from "@/lib/model/catalogue";
import type { Claim } from "@/lib/model/kinds/claims";
import type { Flag } from "@/lib/model/kinds/flags";
import { otherIdsOf } from "@/server/index/other-ids";
import { select } from "@/server/index/select";
import type { DatabaseWrite, Delivery } from "@/server/journal/delivery";
import { recordOr404 } from "@/server/queries/record";
import { agentsTime, type CommandContext } from "./context";
import { recordAndDeliver } from "./deliveries";

export async function resolveFlag(
  context: CommandContext,
  actor: string,
  id: string,
  { note }: NoteBody,
): Promise<Receipt> {
  const flag = recordOr404(context.reader, "flags", id);
  if (flag.resolved) throw new Refusal(409, "That flag is already resolved.");
  const sources = [...filenamesOf(context, flag), flag.source ?? ""];
  const at = agentsTime(context);
  const deliveries = toRowsOf(flag, { type: "flag", sources, text: flag.text, at });
  return recordAndDeliver(context, actor, {
    action: "flag.resolved",
    id: flag.id,
    otherIds: otherIdsOf(context.reader, "flags", flag.id),
    text: flag.text,
    note,
    deliveries,
  });
}

export async function verifyClaim(
  context: CommandContext,
  actor: string,
  id: string,
  { note }: NoteBody,
): Promise<Receipt> {
  const claim = recordOr404(context.reader, "claims", id);
  if (claim.verified) throw new Refusal(409, "That claim is already verified.");
  const filenames = filenamesOf(context, claim);
  const row = { session: claim.session ?? "", filenames, key: claim.key };
  const deliveries = toRowsOf(claim, { type: "claim", ...row, note, at: agentsTime(context) });
  return recordAndDeliver(context, actor, {
    action: "claim.verified",
    id: claim.id,
    otherIds: otherIdsOf(context.reader, "claims", claim.id),
    text: titleOf(claim),
    note,
    deliveries,
  });
}

function filenamesOf({ reader }: CommandContext, { messageId }: Claim | Flag): string[] {
  return select(reader, "messages", "WHERE id = ?", messageId)[0]?.filenames ?? [];
}

/** Returns a write for each row of a claim or flag. One that is only in a file gets no write. */
function toRowsOf({ origins, agent }: Claim | Flag, write: DatabaseWrite): Delivery[] {
  return origins
    .filter(({ table }) => table !== null)
    .map(({ folder, path }) => ({ type: "write", agent, database: join(folder, path), write }));
}
