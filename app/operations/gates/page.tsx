export { GatesView as default } from "@/components/tabs/operations/gates-view";
