export { MonitorsView as default } from "@/components/tabs/operations/monitors-view";
