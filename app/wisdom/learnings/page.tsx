export { LearningsView as default } from "@/components/tabs/wisdom/learnings-view";
