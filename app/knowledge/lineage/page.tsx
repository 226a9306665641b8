export { LineageView as default } from "@/components/knowledge/lineage/lineage-view";
