export { GeneratorsView as default } from "@/components/tabs/wisdom/generators-view";
