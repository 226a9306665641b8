export { PublishView as default } from "@/components/tabs/operations/publish-view";
