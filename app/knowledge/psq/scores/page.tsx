export { ScoresView as default } from "@/components/psq/scores-view";
