export { ActivityView as default } from "@/components/tabs/pulse/activity-view";
