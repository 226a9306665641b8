export { DecisionsView as default } from "@/components/knowledge/decisions-view";
