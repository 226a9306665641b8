import type { z } from "zod";
import { Refusal } from "@/lib/errors/refusal";
import { Verdict } from "@/lib/model/approval";
import type { Kind } from "@/lib/model/record";
import type { Desk, Receipt } from "@/server/commands/commands";
import { byId } from "@/server/index/select";
import { acting, type Handler, readingAll } from "./route";

/** An operator's command on one record. It answers with the record, and why delivery fails if it does. */
export function commanding<Body>(
  kind: Kind,
  schema: z.ZodType<Body>,
  command: (desk: Desk, actor: string, id: string, body: Body) => Receipt,
): Handler<{ id: string }> {
  return acting("operator", schema, async ({ desk, reader, actor, params, body }) => {
    const receipt = await command(desk, actor, params.id, body);
    return { ...byId(reader, kind, params.id), ...receipt };
  });
}

/** What `?verdict=&reason=` would write, without writing it. */
export function planning(kind: "approvals" | "rounds"): Handler<{ id: string }> {
  return readingAll<{ id: string }>(({ desk, caller, params, query }) => {
    const verdict = Verdict.safeParse(query.get("verdict") ?? "approve").data;
    if (!verdict) throw new Refusal(400, `"verdict" is one of: ${Verdict.options.join(", ")}.`);
    const actor = caller.name ?? "(your key's name)";
    return desk.plan(kind, params.id, { actor, verdict, reason: query.get("reason") || null });
  });
}
