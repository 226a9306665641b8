export { TasksView as default } from "@/components/tabs/wisdom/tasks-view";
