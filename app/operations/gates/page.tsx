export { GatesView as default } from "@/components/operations/gates-view";
