import type { ReactNode } from "react";
import { percent, rateInWords } from "@/components/records/format/rate-words";
import { Anchor } from "@/components/ui/anchor";
import type { Tone } from "@/components/ui/tone";
import type { Rate } from "@/lib/statistics/rate";
import { formatNumber } from "@/lib/text/words";
import { useKeepChartSettings } from "./use-keep-chart-settings";

export interface RateRow {
  label: string;
  href: string;
  tone: Tone;
  rate: Rate;
  /** A share to compare the rate with, drawn as a tick. */
  against?: number | null;
  remark?: string;
  current?: boolean;
}

function Interval({ rate: { estimate }, against }: RateRow): ReactNode {
  if (!estimate) return null;
  const place = (share: number): string => `${100 * share}%`;
  return (
    <span aria-hidden className="relative col-span-2 mx-1.5 block h-4">
      <span className="absolute inset-x-0 top-1.75 h-0.5 bg-rule" />
      <span
        className="absolute top-1 h-2 rounded-full bg-tone"
        style={{ left: place(estimate.low), width: place(estimate.high - estimate.low) }}
      />
      <span
        className="absolute top-0.5 size-3 -translate-x-1/2 rounded-full bg-ink ring-2 ring-black"
        style={{ left: place(estimate.share) }}
      />
      {typeof against === "number" ? (
        <span
          className="absolute h-4 w-1 -translate-x-1/2 bg-sand"
          style={{ left: place(against) }}
        />
      ) : null}
    </span>
  );
}

/** Rates with their sample sizes and 95% intervals. A rate with too few cases is not drawn. */
export function RateRows({ rows, unit }: { rows: RateRow[]; unit: string }): ReactNode {
  const keepSettings = useKeepChartSettings();
  return (
    <div>
      <ul className="flex flex-col gap-1">
        {rows.map((row) => (
          <li key={row.label}>
            <Anchor
              href={keepSettings(row.href)}
              aria-current={row.current || undefined}
              data-tone={row.tone}
              className="grid grid-cols-[minmax(0,1fr)_auto] gap-x-3 py-0.5 hover:bg-well"
            >
              <span>
                {row.current ? "▸ " : null}
                {row.label}
                {row.remark ? <span className="text-muted"> {row.remark}</span> : null}
              </span>
              <span className="caps text-label font-normal whitespace-nowrap tabular-nums">
                {formatNumber(row.rate.hits)} of {formatNumber(row.rate.cases)}
                <span className={row.rate.estimate ? "pl-3 text-tone" : "pl-3 text-slate"}>
                  {rateInWords(row.rate)}
                </span>
              </span>
              <Interval {...row} />
            </Anchor>
          </li>
        ))}
      </ul>
      {rows.some(({ rate }) => rate.estimate) ? (
        <p className="caption mt-1 flex justify-between gap-2 border-t-2 border-rule pt-0.5">
          <span>{percent(0)}</span>
          <span>{unit}, with 95% interval</span>
          <span>{percent(1)}</span>
        </p>
      ) : null}
    </div>
  );
}
