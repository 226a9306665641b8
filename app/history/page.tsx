export { AsOfView as default } from "@/components/tabs/pulse/history/as-of-view";
