export { TriggersView as default } from "@/components/knowledge/triggers-view";
