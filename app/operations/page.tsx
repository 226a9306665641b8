export { OperationsOverview as default } from "@/components/tabs/operations/overview";
