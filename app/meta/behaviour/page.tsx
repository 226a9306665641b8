export { BehaviourView as default } from "@/components/tabs/meta/behaviour/behaviour-view";
