export { DisclosuresView as default } from "@/components/wisdom/disclosures-view";
