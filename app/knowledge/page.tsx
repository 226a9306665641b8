export { DecisionsView as default } from "@/components/tabs/knowledge/decisions-view";
