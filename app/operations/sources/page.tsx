export { SourcesView as default } from "@/components/tabs/operations/sources-view";
