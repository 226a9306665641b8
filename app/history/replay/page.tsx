export { ReplayView as default } from "@/components/history/replay-view";
