export { ConnectView as default } from "@/components/tabs/shell/connect-view";
