export { AccessView as default } from "@/components/operations/access-view";
