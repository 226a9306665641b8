export { ObservationsView as default } from "@/components/tabs/operations/observations-view";
