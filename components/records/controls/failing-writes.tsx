import type { ReactNode } from "react";
import { useRecords } from "@/components/records/list/use-list";
import { Notice } from "@/components/ui/notice";

interface FailingWritesProps {
  agent: string | null;
  database: string;
}

/** A notice for each recorded command that currently cannot be written to a database. */
export function FailingWrites({ agent, database }: FailingWritesProps): ReactNode {
  const query = new URLSearchParams({ state: "failing", agent: agent ?? "" }).toString();
  return useRecords("deliveries", query)
    .filter(({ target }) => target === database)
    .map(({ id, subject, note }) => (
      <Notice key={id} title="Recorded, and being tried again" tone="warn">
        {subject}. It could not be written yet: {note}.
      </Notice>
    ));
}
