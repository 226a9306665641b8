import { DecisionBody } from "@/lib/api/commands";
import { commanding } from "@/server/api/http/command-routes";

export const POST = commanding("approvals", DecisionBody, (desk, actor, id, body) =>
  desk.decide(actor, "approvals", id, body),
);
