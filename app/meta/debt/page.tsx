export { DebtView as default } from "@/components/meta/debt-view";
