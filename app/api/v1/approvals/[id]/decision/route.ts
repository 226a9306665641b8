import { DecisionBody } from "@/lib/commands";
import { commanding } from "@/server/http/command-routes";

export const POST = commanding("approvals", DecisionBody, (desk, actor, id, body) =>
  desk.decide(actor, "approvals", id, body),
);
