export { PsychometricsView as default } from "@/components/psychometrics/psychometrics-view";
