export { FacetsView as default } from "@/components/tabs/knowledge/facets-view";
