export { MessagesView as default } from "@/components/tabs/meta/messages-view";
