export { PsqView as default } from "@/components/knowledge/psq-view";
