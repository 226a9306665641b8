export { AuditView as default } from "@/components/operations/audit-view";
