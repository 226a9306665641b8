export { CarryoverView as default } from "@/components/wisdom/carryover-view";
