export { ActionsView as default } from "@/components/tabs/operations/actions-view";
