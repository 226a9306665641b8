export { BudgetsView as default } from "@/components/tabs/operations/budgets-view";
