export { Overview as default } from "@/components/operations/overview";
