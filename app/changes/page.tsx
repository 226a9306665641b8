export { ChangesView as default } from "@/components/history/changes-view";
