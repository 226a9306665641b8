export { InboxView as default } from "@/components/tabs/operations/inbox/inbox-view";
