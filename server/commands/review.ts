import { join } from "node:path";
import { Refusal } from "@/lib/errors/refusal";
import type { Claim, Flag } from "@/lib/model/transport";
import { titleOf } from "@/lib/records/catalogue";
import { otherIdsOf } from "@/server/index/other-ids";
import { select } from "@/server/index/select";
import type { DatabaseWrite, Delivery } from "@/server/journal/delivery";
import type { Entry } from "@/server/journal/entry";
import { agentsTime, existing, type Office } from "./context";

export function resolveFlag(
  office: Office,
  actor: string,
  id: string,
  note: string,
): Promise<Entry> {
  const flag = existing(office, "flags", id);
  if (flag.resolved) throw new Refusal(409, "That flag is already resolved.");
  const sources = [...filenamesOf(office, flag), flag.source ?? ""];
  const deliveries = toRowsOf(flag, {
    type: "flag",
    sources,
    text: flag.text,
    at: agentsTime(office),
  });
  return office.journal.append(actor, {
    action: "flag.resolved",
    id: flag.id,
    otherIds: otherIdsOf(office.reader, "flags", flag.id),
    text: flag.text,
    note,
    deliveries,
  });
}

export function verifyClaim(
  office: Office,
  actor: string,
  id: string,
  note: string,
): Promise<Entry> {
  const claim = existing(office, "claims", id);
  if (claim.verified) throw new Refusal(409, "That claim is already verified.");
  const row = {
    session: claim.session ?? "",
    filenames: filenamesOf(office, claim),
    key: claim.key,
  };
  const deliveries = toRowsOf(claim, { type: "claim", ...row, note, at: agentsTime(office) });
  return office.journal.append(actor, {
    action: "claim.verified",
    id: claim.id,
    otherIds: otherIdsOf(office.reader, "claims", claim.id),
    text: titleOf(claim),
    note,
    deliveries,
  });
}

function filenamesOf({ reader }: Office, { messageId }: Claim | Flag): string[] {
  return select(reader, "messages", "WHERE id = ?", messageId)[0]?.filenames ?? [];
}

/** One that is only in a file has no row to write to, and lives in the journal alone. */
function toRowsOf({ origins, agent }: Claim | Flag, write: DatabaseWrite): Delivery[] {
  return origins
    .filter(({ table }) => table !== null)
    .map(({ folder, path }) => ({ type: "write", agent, database: join(folder, path), write }));
}
