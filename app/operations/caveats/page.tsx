export { CaveatsView as default } from "@/components/operations/caveats-view";
