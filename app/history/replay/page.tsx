export { ReplayView as default } from "@/components/tabs/pulse/history/replay-view";
