import { z } from "zod";
import { acting } from "@/server/api/http/route";

export const DELETE = acting<undefined, { name: string }>(
  "operator",
  z.undefined(),
  async ({ gatekeeper, actor, params }) => {
    await gatekeeper.keyring.revoke(actor, params.name);
    return new Response(null, { status: 204 });
  },
);
