export { ScoresView as default } from "@/components/tabs/knowledge/psq-scores-view";
