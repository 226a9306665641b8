export { AgentsView as default } from "@/components/pulse/agents-view";
