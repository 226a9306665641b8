import type { ReactNode } from "react";
import { IncidentView } from "@/components/tabs/operations/incidents/incident-view";

export default async function IncidentPage(props: {
  params: Promise<{ id: string }>;
}): Promise<ReactNode> {
  const { id } = await props.params;
  return <IncidentView id={decodeURIComponent(id)} />;
}
