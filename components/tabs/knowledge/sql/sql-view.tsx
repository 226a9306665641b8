"use client";

import type { ReactNode } from "react";
import {
  chartIn,
  draftIn,
  type QueryDraft,
  requestOf,
  sqlHref,
} from "@/components/records/format/query-address";
import { useSeesAllTiers } from "@/components/records/live/provider";
import { addsOrRemoves, useResource } from "@/components/records/live/use-resource";
import { useAddress } from "@/components/ui/address";
import { useNavigate } from "@/components/ui/anchor";
import { Aside, SplitScreen, Stack } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import type { SqlChart } from "@/lib/sql/model";
import { Library } from "./library";
import { QueryPanel } from "./query-panel";
import { ResultPanel } from "./result-panel";
import { SchemaBrowser } from "./schema-browser";
import { targetsOf } from "./targets";
import { useDraft } from "./use-draft";
import { useResult } from "./use-result";

export function SqlView(): ReactNode {
  if (useSeesAllTiers()) return <Console />;
  return (
    <Notice title="Not open to you">
      SQL reads every tier, so it takes the right to see private ones. Sign in as a researcher.
    </Notice>
  );
}

/** The address holds the query that was last run, and the form what has been typed since. */
function Console(): ReactNode {
  const navigate = useNavigate();
  const { params } = useAddress();
  const ran = draftIn(params);
  const drafting = useDraft(ran);
  const { draft } = drafting;
  const { run, again, stop } = useResult(requestOf(ran));

  const databases = useResource("GET sql/databases", {}, addsOrRemoves("sources"));
  const targets = targetsOf(databases.data?.items ?? []);
  const target = { agent: draft.agent ?? "", database: draft.database ?? "" };
  const schema = useResource("GET sql/schema", { query: target });

  function open(next: QueryDraft, chart?: SqlChart): void {
    drafting.setAside();
    if (sqlHref(next) === sqlHref(ran)) again();
    if (sqlHref(next, chart) !== sqlHref(ran, chartIn(params))) navigate(sqlHref(next, chart));
  }

  return (
    <SplitScreen className="lg:grid-cols-[minmax(0,5fr)_minmax(0,2fr)]">
      <Stack>
        <QueryPanel
          draft={draft}
          targets={targets}
          tables={schema.data?.items}
          onEdit={drafting.edit}
          onRun={() =>
            sqlHref(draft) === sqlHref(ran) ? again() : navigate(sqlHref(draft, chartIn(params)))
          }
          onStop={run.state === "running" ? stop : null}
        />
        <ResultPanel key={sqlHref(ran)} run={run} request={requestOf(ran)} />
      </Stack>
      <Aside>
        <Library drafting={drafting} targets={targets} onOpen={open} />
        <SchemaBrowser schema={schema} draft={draft} />
      </Aside>
    </SplitScreen>
  );
}
