import type { ReactNode } from "react";
import { useRecords } from "@/components/records/list/use-list";
import { NotLoaded } from "@/components/records/live/not-loaded";
import { Notice } from "@/components/ui/notice";

interface FailingWritesProps {
  agent: string | null;
  database: string;
}

/** A notice for each recorded command that currently cannot be written to a database. */
export function FailingWrites({ agent, database }: FailingWritesProps): ReactNode {
  const { records, problem } = useRecords("deliveries", { state: "failing", agent: agent ?? "" });
  if (problem) return <NotLoaded problem={problem} title="Its deliveries could not be read" />;
  return records
    ?.filter(({ target }) => target === database)
    .map(({ id, subject, note }) => (
      <Notice key={id} title="Recorded, and being tried again" tone="warn">
        {subject}. It could not be written yet: {note}.
      </Notice>
    ));
}
