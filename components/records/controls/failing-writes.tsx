import type { ReactNode } from "react";
import { useList } from "@/components/records/list/use-list";
import { Notice } from "@/components/ui/notice";

interface FailingWritesProps {
  agent: string | null;
  database: string;
}

/** A notice for each recorded command that currently cannot be written to a database. */
export function FailingWrites({ agent, database }: FailingWritesProps): ReactNode {
  const query = new URLSearchParams({ state: "failing", agent: agent ?? "" }).toString();
  const rows = useList("deliveries", query, "flowing").rows?.shown ?? [];
  return rows.map(({ record }) =>
    record.kind === "deliveries" && record.target === database ? (
      <Notice key={record.id} title="Recorded, and being tried again" tone="warn">
        {record.subject}. It could not be written yet: {record.note}.
      </Notice>
    ) : null,
  );
}
