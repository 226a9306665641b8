export { InboxView as default } from "@/components/operations/inbox-view";
