export { ObservationsView as default } from "@/components/operations/observations-view";
