export { CaveatsView as default } from "@/components/tabs/operations/caveats-view";
