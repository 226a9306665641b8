export { LogView as default } from "@/components/tabs/wisdom/log-view";
