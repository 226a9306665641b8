export { AccessView as default } from "@/components/tabs/operations/access-view";
