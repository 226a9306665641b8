import { z } from "zod";
import { acting } from "@/server/http/route";

export const DELETE = acting<undefined, { name: string }>(
  "operator",
  z.undefined(),
  ({ gatekeeper, actor, params }) => {
    gatekeeper.keyring.revoke(actor, params.name);
    return new Response(null, { status: 204 });
  },
);
