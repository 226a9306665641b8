import { BudgetBody } from "@/lib/api/commands";
import { commanding } from "@/server/api/http/command-routes";

export const POST = commanding("budgets", BudgetBody, (desk, actor, id, body) =>
  desk.changeBudget(actor, id, body),
);
