export { MemoryView as default } from "@/components/tabs/knowledge/memory-view";
