export { MessagesView as default } from "@/components/meta/messages-view";
