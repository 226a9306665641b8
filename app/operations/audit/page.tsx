export { AuditView as default } from "@/components/tabs/operations/audit-view";
