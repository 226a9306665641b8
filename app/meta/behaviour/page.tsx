export { BehaviourView as default } from "@/components/behaviour/behaviour-view";
