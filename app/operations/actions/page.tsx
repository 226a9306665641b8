export { ActionsView as default } from "@/components/operations/actions-view";
