import { OverrideBody } from "@/lib/commands";
import { commanding } from "@/server/http/command-routes";

export const POST = commanding("rounds", OverrideBody, (desk, actor, id, body) =>
  desk.decide(actor, "rounds", id, body),
);
