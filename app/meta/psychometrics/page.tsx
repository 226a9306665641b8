export { PsychometricsView as default } from "@/components/tabs/meta/psychometrics-view";
