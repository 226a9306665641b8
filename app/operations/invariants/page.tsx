export { InvariantsView as default } from "@/components/tabs/operations/invariants-view";
