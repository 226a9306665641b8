import dynamic from "next/dynamic";
import type { ReactNode } from "react";
import {
  type QueryDraft,
  sqlEdits,
  sqlTypeOf,
  typedFor,
} from "@/components/records/format/query-address";
import { Form } from "@/components/ui/field";
import { Panel } from "@/components/ui/panel";
import { usePermalinkParams } from "@/components/ui/permalink";
import { Pill } from "@/components/ui/pill";
import type { SqlTable } from "@/lib/sql/model";
import { parametersIn } from "@/lib/sql/statement";
import { SaveMenu } from "./save-menu";
import { FIELD_NAME, Select } from "./select";
import type { Target } from "./targets";

const Editor = dynamic(async () => (await import("./editor")).Editor, { ssr: false });

interface QueryPanelProps {
  draft: QueryDraft;
  targets: Target[];
  tables: SqlTable[] | undefined;
  onEdit: (draft: QueryDraft) => void;
  onRun: () => void;
  /** Null unless a query is running. */
  onStop: (() => void) | null;
}

export function QueryPanel({
  draft,
  targets,
  tables,
  onEdit,
  onRun,
  onStop,
}: QueryPanelProps): ReactNode {
  usePermalinkParams(sqlEdits(draft));
  const isChosen = ({ agent, database }: Target): boolean =>
    agent === draft.agent && database === draft.database;
  // A link may name the agent by an alias, so add its target if the list lacks it.
  const offered = targets.some(isChosen)
    ? targets
    : [...targets, { ...draft, label: draft.agent ?? "" }];
  return (
    <Panel title="Query" tone="lilac" className="flex-none" controls={<SaveMenu draft={draft} />}>
      <div className="h-44 resize-y overflow-hidden bg-well">
        <Editor
          text={draft.sql}
          tables={tables}
          onChange={(sql) => onEdit({ ...draft, sql })}
          onRun={onRun}
        />
      </div>
      <Form
        className="flex flex-wrap gap-2"
        onSubmit={onRun}
        onKeyDown={(event) => {
          // Ctrl+Enter runs the query here as in the editor. A browser submits only on plain Enter.
          if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
          event.preventDefault();
          onRun();
        }}
      >
        <Select
          label="Database"
          value={String(offered.findIndex(isChosen))}
          options={offered.map(({ label }, place) => [String(place), label])}
          onChange={(place) => {
            const { agent = null, database = null } = offered[Number(place)] ?? {};
            onEdit({ ...draft, agent, database });
          }}
        />
        {parametersIn(draft.sql).map((name) => (
          <label key={name} className="flex h-8 touch:h-11 max-w-full">
            <span className={FIELD_NAME}>{name}</span>
            <input
              placeholder="NULL"
              value={typedFor(draft, name)}
              onChange={({ target }) =>
                onEdit({ ...draft, typed: { ...draft.typed, [name]: target.value } })
              }
              className="w-40 min-w-0 bg-well px-2 placeholder:text-muted"
            />
            <span
              aria-hidden
              className="caps flex w-14 flex-none items-center justify-end bg-well pr-2 font-normal text-muted"
            >
              {sqlTypeOf(typedFor(draft, name))}
            </span>
          </label>
        ))}
        <span className="ml-auto flex gap-1">
          {onStop ? (
            <Pill tone="slate" onClick={onStop}>
              Stop
            </Pill>
          ) : null}
          <Pill type="submit" tone="orange" className="w-24">
            Run
          </Pill>
        </span>
      </Form>
    </Panel>
  );
}
