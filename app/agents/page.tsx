export { AgentsView as default } from "@/components/tabs/pulse/agents-view";
