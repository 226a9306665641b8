export { ClaimsView as default } from "@/components/tabs/knowledge/claims-view";
