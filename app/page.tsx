export { Overview as default } from "@/components/pulse/overview";
