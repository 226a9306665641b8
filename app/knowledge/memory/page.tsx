export { MemoryView as default } from "@/components/knowledge/memory-view";
