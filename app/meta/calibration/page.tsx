export { CalibrationView as default } from "@/components/statistics/calibration-view";
