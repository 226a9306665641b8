export { CalibrationView as default } from "@/components/tabs/meta/calibration-view";
