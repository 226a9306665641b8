export { CarryoverView as default } from "@/components/tabs/wisdom/carryover-view";
