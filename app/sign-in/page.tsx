export { SignIn as default } from "@/components/control/sign-in";
