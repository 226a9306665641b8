import { type ReactNode, useState } from "react";
import { ResultTable } from "@/components/records/charts/result-table";
import { chartIn } from "@/components/records/format/query-address";
import { ExportMenu, ROW_CHOICES } from "@/components/records/list/export-menu";
import { PinForm } from "@/components/records/list/pin-form";
import { requestProblemOf, saveAnswer } from "@/components/records/live/api";
import { useWhyNotAllowed } from "@/components/records/live/use-command";
import { useAddress } from "@/components/ui/address";
import { Flyout } from "@/components/ui/flyout";
import { Failure, Loading, Notice } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { SegmentButton, SegmentLink } from "@/components/ui/segment";
import type { SqlRequest } from "@/lib/sql/model";
import { counted, durationInWords } from "@/lib/text/words";
import { ResultChart } from "./result-chart";
import type { QueryState } from "./use-result";

export function ResultPanel({ run, request }: { run: QueryState; request: SqlRequest }): ReactNode {
  const { params, hrefWith } = useAddress();
  const mayPin = useWhyNotAllowed("researcher") === null;
  const [exporting, setExporting] = useState<string | null>(null);
  const chart = chartIn(params);
  const asChart = chart !== undefined;
  const result = run.state === "done" ? run.result : null;

  function download(format: string): void {
    setExporting("Preparing the export…");
    saveAnswer("POST sql/export", { body: { ...request, format } }).then(
      () => setExporting(null),
      (error: unknown) => setExporting(`Not exported. ${requestProblemOf(error).message}`),
    );
  }

  return (
    <Panel
      title="Result"
      tone="blue"
      className="min-h-48 lg:flex-1 lg:basis-0"
      controls={
        result ? (
          <>
            <SegmentLink current={asChart} href={hrefWith({ as: asChart ? null : "chart" })}>
              Chart
            </SegmentLink>
            {mayPin ? (
              <Flyout label="Pin the query" trigger={<SegmentButton>Pin</SegmentButton>}>
                <PinForm name="" pinned={{ sql: { ...request, chart } }} />
              </Flyout>
            ) : null}
            <ExportMenu of="the result" choices={ROW_CHOICES} onExport={download} />
          </>
        ) : null
      }
    >
      {run.state === "idle" ? (
        <Notice title="No result yet">
          Write a query and run it, or choose one under Queries. The console only reads, and never
          locks an agent’s database.
        </Notice>
      ) : null}
      {run.state === "running" ? <Loading /> : null}
      {run.state === "failed" ? (
        <Failure title="The query did not run">{run.message}</Failure>
      ) : null}
      {result ? (
        <>
          <p role="status" className="flex-none text-muted">
            {counted(result.rows.length, "row")} in {durationInWords(result.elapsedMs)}.{" "}
            {result.notice ? (
              <span className="text-warn">{result.notice} An export holds more. </span>
            ) : null}
            <span className="text-ink">{exporting}</span>
          </p>
          {chart ? <ResultChart result={result} chart={chart} /> : <ResultTable result={result} />}
        </>
      ) : null}
    </Panel>
  );
}
