export { DebtView as default } from "@/components/tabs/meta/debt-view";
