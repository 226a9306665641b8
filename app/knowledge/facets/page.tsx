export { FacetsView as default } from "@/components/knowledge/facets-view";
