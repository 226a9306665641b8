export { SqlView as default } from "@/components/tabs/knowledge/sql/sql-view";
