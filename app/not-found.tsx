import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";

export default function NotFound(): ReactNode {
  return <Notice title="No such view">Choose a tab, or press Ctrl+K to search.</Notice>;
}
