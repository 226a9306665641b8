import type { NoteBody, Receipt } from "@/lib/api/commands";
import type { FlagOrClaim } from "@/lib/api/triage";
import { Refusal } from "@/lib/errors/refusal";
import { titleOf } from "@/lib/model/catalogue";
import { otherIdsOf } from "@/server/index/other-ids";
import type { DatabaseWrite, Delivery } from "@/server/journal/delivery";
import type { JournalEvent } from "@/server/journal/event";
import { recordOr404 } from "@/server/queries/record";
import { agentsTime, type CommandContext } from "./context";
import { deliverEntry } from "./deliveries";
import { rowPlacesOf } from "./row-places";

export function resolveFlag(
  context: CommandContext,
  actor: string,
  id: string,
  { note }: NoteBody,
): Promise<Receipt> {
  return recordReview(context, actor, () => {
    const flag = recordOr404(context.reader, "flags", id);
    if (flag.resolved) throw new Refusal(409, "That flag is already resolved.");
    const write = { type: "flag", text: flag.text, at: agentsTime(context) } as const;
    return {
      action: "flag.resolved",
      id: flag.id,
      otherIds: otherIdsOf(context.reader, "flags", flag.id),
      text: flag.text,
      note,
      deliveries: toRowsOf(context, flag, (sources) => ({ ...write, sources })),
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
    const row = { session: claim.session ?? "", key: claim.key, note, at: agentsTime(context) };
    return {
      action: "claim.verified",
      id: claim.id,
      otherIds: otherIdsOf(context.reader, "claims", claim.id),
      text: titleOf(claim),
      note,
      deliveries: toRowsOf(context, claim, (filenames) => ({ type: "claim", ...row, filenames })),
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

function toRowsOf(
  { reader }: CommandContext,
  record: FlagOrClaim,
  writeFor: (filenames: string[]) => DatabaseWrite,
): Delivery[] {
  return rowPlacesOf(reader, record).map(({ database, filenames }) => ({
    type: "write",
    agent: record.agent,
    database,
    write: writeFor(filenames),
  }));
}
