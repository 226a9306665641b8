export { PsqView as default } from "@/components/tabs/knowledge/psq-view";
