export { IncidentsView as default } from "@/components/tabs/operations/incidents/incidents-view";
