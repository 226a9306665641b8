export { PublishView as default } from "@/components/operations/publish-view";
