export { ClaimsView as default } from "@/components/knowledge/claims-view";
