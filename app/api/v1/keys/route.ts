import { hasRole } from "@/lib/api/access";
import { KeyBody } from "@/lib/api/commands";
import { Refusal } from "@/lib/errors/refusal";
import { acting, reading } from "@/server/api/http/route";

export const GET = reading(({ gatekeeper, caller }) => {
  if (hasRole(caller, "operator")) return { items: gatekeeper.keyring.list() };
  throw new Refusal(caller.name ? 403 : 401, "This takes the operator role.");
});

export const POST = acting("operator", KeyBody, async ({ gatekeeper, actor, body }) => {
  const key = await gatekeeper.keyring.create(actor, body.name, body.role);
  return Response.json({ ...body, key }, { status: 201 });
});
