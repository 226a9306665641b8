export { Overview as default } from "@/components/tabs/operations/overview";
