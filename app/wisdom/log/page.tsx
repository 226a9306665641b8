export { LogView as default } from "@/components/wisdom/log-view";
