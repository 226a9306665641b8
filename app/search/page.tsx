export { ResultsView as default } from "@/components/tabs/shell/search/results-view";
