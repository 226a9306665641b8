export { LineageView as default } from "@/components/tabs/knowledge/lineage/lineage-view";
