export { SqlView as default } from "@/components/knowledge/sql/sql-view";
