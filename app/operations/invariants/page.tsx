export { InvariantsView as default } from "@/components/operations/invariants-view";
