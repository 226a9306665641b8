export { LearningsView as default } from "@/components/caii/learnings-view";
