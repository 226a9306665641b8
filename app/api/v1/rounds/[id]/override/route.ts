import { OverrideBody } from "@/lib/api/commands";
import { commanding } from "@/server/api/http/command-routes";

export const POST = commanding("rounds", OverrideBody, (desk, actor, id, body) =>
  desk.decide(actor, "rounds", id, body),
);
