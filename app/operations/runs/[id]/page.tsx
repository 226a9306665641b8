import type { ReactNode } from "react";
import { RunView } from "@/components/tabs/operations/run-view";

export default async function RunPage(props: {
  params: Promise<{ id: string }>;
}): Promise<ReactNode> {
  const { id } = await props.params;
  return <RunView id={decodeURIComponent(id)} />;
}
