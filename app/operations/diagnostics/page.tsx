export { DiagnosticsView as default } from "@/components/tabs/operations/diagnostics-view";
