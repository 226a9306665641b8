export { DiagnosticsView as default } from "@/components/operations/diagnostics-view";
