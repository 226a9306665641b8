export { GeneratorsView as default } from "@/components/wisdom/generators-view";
