export { ChangesView as default } from "@/components/tabs/pulse/history/changes-view";
