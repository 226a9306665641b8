export { LessonsView as default } from "@/components/tabs/wisdom/lessons-view";
