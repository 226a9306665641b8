export { DisclosuresView as default } from "@/components/tabs/wisdom/disclosures-view";
