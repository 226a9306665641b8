export { TriggersView as default } from "@/components/tabs/knowledge/triggers-view";
