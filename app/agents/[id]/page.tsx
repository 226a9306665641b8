import type { ReactNode } from "react";
import { AgentView } from "@/components/tabs/pulse/agent-view";

export default async function AgentPage(props: {
  params: Promise<{ id: string }>;
}): Promise<ReactNode> {
  const { id } = await props.params;
  return <AgentView id={decodeURIComponent(id)} />;
}
