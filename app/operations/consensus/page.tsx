export { ConsensusView as default } from "@/components/operations/consensus-view";
