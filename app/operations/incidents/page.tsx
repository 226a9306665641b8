export { IncidentsView as default } from "@/components/operations/incidents-view";
