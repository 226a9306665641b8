export { TasksView as default } from "@/components/caii/tasks-view";
