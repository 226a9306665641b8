import type { ReactNode } from "react";
import { type QueryDraft, sqlHref } from "@/components/records/format/query-address";
import { NotLoaded } from "@/components/records/live/not-loaded";
import type { Resource } from "@/components/records/live/use-resource";
import { Panel } from "@/components/ui/panel";
import { PillLink } from "@/components/ui/pill";
import { Segment } from "@/components/ui/segment";
import type { SqlTable } from "@/lib/sql/model";
import { counted } from "@/lib/text/words";

interface SchemaBrowserProps {
  schema: Resource<{ items: SqlTable[] }>;
  draft: QueryDraft;
}

export function SchemaBrowser({
  schema: { data, problem, stale },
  draft,
}: SchemaBrowserProps): ReactNode {
  const tables = stale ? undefined : data?.items;
  const sample = (name: string): string =>
    sqlHref({ ...draft, sql: `SELECT * FROM "${name.replaceAll('"', '""')}" LIMIT 100` });
  return (
    <Panel
      title={draft.agent ? "Tables" : "Views of the mesh"}
      tone="blue"
      controls={tables ? <Segment>{tables.length}</Segment> : null}
    >
      <NotLoaded problem={problem} answer={tables} />
      <div>
        {tables?.map(({ name, columns }) => (
          <details key={name} className="open:bg-well">
            <summary className="cursor-pointer px-2 py-0.5 marker:text-tone hover:bg-well">
              {name}
              <span className="caption float-right">{counted(columns.length, "column")}</span>
            </summary>
            <dl className="grid grid-cols-[minmax(0,1fr)_auto] gap-x-3 pr-2 pl-6">
              {columns.map((column) => (
                <div key={column.name} className="contents">
                  <dt className="text-sand">{column.name}</dt>
                  <dd className="text-right text-muted">{column.type}</dd>
                </div>
              ))}
            </dl>
            <PillLink href={sample(name)} className="my-2 ml-6">
              First 100 rows
            </PillLink>
          </details>
        ))}
      </div>
    </Panel>
  );
}
