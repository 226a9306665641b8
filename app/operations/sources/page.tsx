export { SourcesView as default } from "@/components/operations/sources-view";
