import { BudgetBody } from "@/lib/commands";
import { commanding } from "@/server/http/command-routes";

export const POST = commanding("budgets", BudgetBody, (desk, actor, id, body) =>
  desk.changeBudget(actor, id, body),
);
