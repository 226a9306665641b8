export { ResultsView as default } from "@/components/search/results-view";
