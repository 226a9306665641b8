export { PredictionsView as default } from "@/components/tabs/wisdom/predictions-view";
