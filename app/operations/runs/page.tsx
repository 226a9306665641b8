export { RunsView as default } from "@/components/operations/runs-view";
