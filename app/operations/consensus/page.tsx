export { ConsensusView as default } from "@/components/tabs/operations/consensus-view";
