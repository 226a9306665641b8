import { join } from "node:path";
import type { NoteBody, Receipt } from "@/lib/api/commands";
import { Refusal } from "@/lib/errors/refusal";
import { titleOf } from "@/lib/model/catalogue";
import type { Claim } from "@/lib/model/kinds/claims";
import type { Flag } from "@/lib/model/kinds/flags";
import { otherIdsOf } from "@/server/index/other-ids";
import { select } from "@/server/index/select";
import type { DatabaseWrite, Delivery } from "@/server/journal/delivery";
import type { JournalEvent } from "@/server/journal/event";
import { recordOr404 } from "@/server/queries/record";
import { agentsTime, type CommandContext } from "./context";
import { deliverEntry } from "./deliveries";

export function resolveFlag(
  context: CommandContext,
  actor: string,
  id: string,
  { note }: NoteBody,
): Promise<Receipt> {
  return recordReview(context, actor, () => {
    const flag = recordOr404(context.reader, "flags", id);
    if (flag.resolved) throw new Refusal(409, "That flag is already resolved.");
    const sources = [...filenamesOf(context, flag), flag.source ?? ""];
    const at = agentsTime(context);
    return {
      action: "flag.resolved",
      id: flag.id,
      otherIds: otherIdsOf(context.reader, "flags", flag.id),
      text: flag.text,
      note,
      deliveries: toRowsOf(flag, { type: "flag", sources, text: flag.text, at }),
    };
  });
}

export function verifyClaim(
  context: CommandContext,
  actor: string,
  id: string,
  { note }: NoteBody,
): Promise<Receipt> {
  return recordReview(context, actor, () => {
    const claim = recordOr404(context.reader, "claims", id);
    if (claim.verified) throw new Refusal(409, "That claim is already verified.");
    const filenames = filenamesOf(context, claim);
    const row = { session: claim.session ?? "", filenames, key: claim.key };
    return {
      action: "claim.verified",
      id: claim.id,
      otherIds: otherIdsOf(context.reader, "claims", claim.id),
      text: titleOf(claim),
      note,
      deliveries: toRowsOf(claim, { type: "claim", ...row, note, at: agentsTime(context) }),
    };
  });
}

async function recordReview(
  context: CommandContext,
  actor: string,
  event: () => JournalEvent,
): Promise<Receipt> {
  const entry = await context.oneTriageAtATime(() => context.journal.append(actor, event));
  return deliverEntry(context, entry);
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
