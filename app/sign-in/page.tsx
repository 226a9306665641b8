export { SignIn as default } from "@/components/records/controls/sign-in";
