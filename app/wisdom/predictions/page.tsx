export { PredictionsView as default } from "@/components/wisdom/predictions-view";
