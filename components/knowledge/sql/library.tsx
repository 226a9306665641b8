import clsx from "clsx";
import type { ReactNode } from "react";
import { Failure } from "@/components/lcars/notice";
import { Panel } from "@/components/lcars/panel";
import { useCommand } from "@/components/live/use-command";
import { useResource } from "@/components/live/use-resource";
import type { SavedQuery } from "@/lib/sql/model";
import { READY_MADE } from "@/lib/sql/ready-made";
import { type Draft, draftOf } from "./query-address";
import { MESH, type Target } from "./targets";

interface LibraryProps {
  draft: Draft;
  targets: Target[];
  onOpen: (draft: Draft) => void;
}

/** Saved and ready-made queries. */
export function Library({ draft, targets, onOpen }: LibraryProps): ReactNode {
  const saved = useResource<{ items: SavedQuery[] }>(
    "sql/saved",
    ({ after }) => after?.kind === "audit",
  );
  const { barred, refusal, send } = useCommand("researcher");
  const own = draft.agent ? draft : targets.find(({ agent }) => agent !== null);
  const trouble = refusal ?? saved.trouble?.message;

  const entry = (name: string, query: Draft): ReactNode => (
    <button
      type="button"
      data-row
      aria-current={query.sql === draft.sql || undefined}
      onClick={() => onOpen(query)}
      className={clsx(
        "flex-1 cursor-pointer border-l-8 py-1 pl-3 text-left hover:bg-well",
        query.sql === draft.sql ? "border-ink bg-well" : "border-tone",
      )}
    >
      {name}
    </button>
  );
  const readyMade = (
    over: string,
    { agent, database }: Pick<Target, "agent" | "database">,
  ): ReactNode =>
    READY_MADE.filter((each) => each.over === over).map(({ name, sql }) => (
      <li key={name} className="flex">
        {entry(name, draftOf({ sql, agent, database }))}
      </li>
    ));

  return (
    <Panel title="Queries" tone="peach">
      {trouble ? <Failure title="Saved queries">{trouble}</Failure> : null}
      {saved.data?.items.length ? (
        <Shelf title="Saved">
          {saved.data.items.map((query) => (
            <li key={query.name} className="flex">
              {entry(query.name, draftOf(query))}
              {barred ? null : (
                <button
                  type="button"
                  aria-label={`Remove ${query.name}`}
                  data-tone="slate"
                  className="key caps flex-none rounded-r-full px-3"
                  onClick={() =>
                    void send(
                      `sql/saved?name=${encodeURIComponent(query.name)}`,
                      undefined,
                      "DELETE",
                    )
                  }
                >
                  Remove
                </button>
              )}
            </li>
          ))}
        </Shelf>
      ) : null}
      {own ? <Shelf title={`Over ${own.agent ?? ""}`}>{readyMade("agent", own)}</Shelf> : null}
      <Shelf title="Over the whole mesh">{readyMade("mesh", MESH)}</Shelf>
    </Panel>
  );
}

function Shelf({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div>
      <h3 className="caps mb-1 text-label text-muted">{title}</h3>
      <ul data-rows className="flex flex-col gap-1">
        {children}
      </ul>
    </div>
  );
}
