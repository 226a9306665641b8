export { BudgetsView as default } from "@/components/operations/budgets-view";
