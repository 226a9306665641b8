export { Overview as default } from "@/components/tabs/pulse/overview";
