export { LessonsView as default } from "@/components/wisdom/lessons-view";
