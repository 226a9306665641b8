export { AsOfView as default } from "@/components/history/as-of-view";
