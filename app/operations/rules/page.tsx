export { RulesView as default } from "@/components/tabs/operations/rules-view";
