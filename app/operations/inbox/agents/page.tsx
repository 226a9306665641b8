export { WaitingOnAgentsView as default } from "@/components/tabs/operations/waiting-on-agents-view";
