export { ActivityView as default } from "@/components/pulse/activity-view";
