export { RunsView as default } from "@/components/tabs/operations/runs-view";
