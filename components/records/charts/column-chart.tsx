import { memo, type ReactNode, useCallback, useRef, useState } from "react";
import {
  Bar,
  CartesianGrid,
  ComposedChart,
  Line,
  ReferenceArea,
  Tooltip,
  XAxis,
  YAxis,
} from "recharts";
import { timeRangeEdits } from "@/components/records/format/time-range";
import { useThrottled } from "@/components/records/live/use-throttled";
import { editAddress } from "@/components/ui/address";
import { useNavigate } from "@/components/ui/anchor";
import { AXIS_TEXT, RULE } from "@/components/ui/charts/axis-style";
import { type Chart, type ChartRow, rowTotalOf } from "@/components/ui/charts/chart";
import { colourOf } from "@/components/ui/tone";
import { revealInvisible } from "@/lib/text/invisible";
import { formatNumber } from "@/lib/text/words";
import { rowTotalInWords } from "./bars";

const COMPACT_NUMBER = new Intl.NumberFormat("en-US", {
  notation: "compact",
  maximumFractionDigits: 1,
});
/** With no more columns than this, each one is labelled. */
const FEW_COLUMNS = 7;

function ColumnTooltip({ chart, row }: { chart: Chart; row: ChartRow | undefined }): ReactNode {
  if (!row) return null;
  return (
    <div className="caps border-l-8 border-sand bg-well px-3 py-2 text-label whitespace-nowrap">
      <p>{row.label}</p>
      <p>
        {chart.unit}: {rowTotalInWords(row)}
      </p>
      {chart.series.map(({ label, tone }, part) =>
        chart.series.length > 1 && row.values[part] ? (
          <p key={part} data-tone={tone} className="text-tone">
            {label}: {formatNumber(row.values[part])}
          </p>
        ) : null,
      )}
    </div>
  );
}

interface ColumnChartProps {
  chart: Chart;
  asLines?: boolean;
}

/**
 * Stacked columns, or lines, that fill a positioned parent. It takes no keyboard focus, since its
 * table view has the same links. Drawing it is costly, so it is not redrawn while out of sight.
 */
export function ColumnChart({ chart, asLines }: ColumnChartProps): ReactNode {
  const [isInSight, setInSight] = useState(true);
  const watch = useCallback((element: HTMLDivElement) => {
    const observer = new IntersectionObserver((entries) =>
      setInSight(entries.at(-1)?.isIntersecting ?? true),
    );
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return (
    <div ref={watch} className="absolute inset-0">
      <Plot chart={useThrottled(chart, isInSight)} asLines={asLines} />
    </div>
  );
}

const Plot = memo(function Plot({ chart, asLines }: ColumnChartProps): ReactNode {
  const navigate = useNavigate();
  const [drag, setDrag] = useState<[start: number, end: number] | null>(null);
  const isDraggable = chart.rows.some(({ span }) => span);
  // A redraw replaces the columns, and a browser sends no click if the pressed element has gone. So
  // a press and a release on one column count as a click, unless the pointer left it in between.
  const pressedColumn = useRef<number | null>(null);

  function endDrag(): void {
    const [first, last] = (drag ?? [])
      .toSorted((a, b) => a - b)
      .map((index) => chart.rows[index]?.span);
    if (first && last && first !== last)
      editAddress(timeRangeEdits({ from: first.from, below: last.below }));
    setDrag(null);
    pressedColumn.current = null;
  }

  const data = chart.rows.map(({ values, gaps }, index) => ({
    index,
    values: values.map((value, part) => (gaps?.[part] ? null : value)),
  }));
  const tickOf = (index: number): string => {
    const row = chart.rows[index];
    // Recharts draws its labels without our JSX runtime.
    return revealInvisible(row?.tick ?? row?.label ?? "");
  };
  // Neighbouring columns can have the same tick, such as a day. Only the first is labelled.
  const ticks = [...chart.rows.keys()].filter((index) => tickOf(index) !== tickOf(index - 1));
  return (
    <ComposedChart
      onMouseDown={({ activeLabel }) =>
        setDrag(
          isDraggable && activeLabel !== undefined
            ? [Number(activeLabel), Number(activeLabel)]
            : null,
        )
      }
      onMouseMove={({ activeLabel }) => {
        if (!drag || activeLabel === undefined) return;
        if (Number(activeLabel) !== pressedColumn.current) pressedColumn.current = null;
        setDrag([drag[0], Number(activeLabel)]);
      }}
      onMouseUp={endDrag}
      onMouseLeave={endDrag}
      responsive
      width="100%"
      height="100%"
      data={data}
      accessibilityLayer={false}
      barCategoryGap={chart.rows.length > 60 ? 0.5 : 2}
      margin={{ top: 12, right: 8, bottom: 0, left: 0 }}
      className="caps font-normal select-none **:outline-none"
    >
      <CartesianGrid vertical={false} stroke={RULE} />
      <XAxis
        dataKey="index"
        scale="band"
        ticks={ticks}
        tickFormatter={tickOf}
        interval={chart.rows.length <= FEW_COLUMNS ? 0 : "preserveEnd"}
        minTickGap={16}
        height={26}
        tick={AXIS_TEXT}
        tickLine={false}
        axisLine={{ stroke: RULE, strokeWidth: 2 }}
      />
      <YAxis
        width={56}
        tickCount={3}
        interval={0}
        allowDecimals={chart.rows.some((row) => !Number.isInteger(rowTotalOf(row)))}
        tickFormatter={(value: number) =>
          value < 1000 ? formatNumber(value) : COMPACT_NUMBER.format(value)
        }
        tick={AXIS_TEXT}
        tickLine={false}
        axisLine={false}
        label={{
          value: revealInvisible(chart.unit),
          angle: -90,
          position: "insideLeft",
          offset: 8,
          textAnchor: "middle",
          ...AXIS_TEXT,
        }}
      />
      <Tooltip
        isAnimationActive={false}
        cursor={{ stroke: RULE }}
        content={({ label }) => <ColumnTooltip chart={chart} row={chart.rows[Number(label)]} />}
      />
      {chart.series.map(({ tone }, part) =>
        asLines ? (
          <Line
            key={part}
            dataKey={`values.${part}`}
            stroke={colourOf(tone)}
            strokeWidth={2}
            // A value between two gaps has no line, so it needs a dot.
            dot={
              (chart.rows.length <= FEW_COLUMNS || chart.rows.some(({ gaps }) => gaps?.[part])) && {
                r: 2,
                fill: colourOf(tone),
              }
            }
            isAnimationActive={false}
          />
        ) : (
          <Bar
            key={part}
            stackId="all"
            dataKey={`values.${part}`}
            fill={colourOf(tone)}
            stroke="var(--color-black)"
            strokeWidth={0.5}
            isAnimationActive={false}
            cursor="pointer"
            onMouseDown={({ originalDataIndex }, _, { button }) => {
              pressedColumn.current = button === 0 ? originalDataIndex : null;
            }}
            onMouseUp={({ originalDataIndex }) => {
              const row = chart.rows[originalDataIndex];
              if (row && originalDataIndex === pressedColumn.current) navigate(row.href);
            }}
          />
        ),
      )}
      {drag && drag[0] !== drag[1] ? (
        <ReferenceArea
          x1={Math.min(...drag)}
          x2={Math.max(...drag)}
          fill={colourOf("ink")}
          fillOpacity={0.25}
        />
      ) : null}
    </ComposedChart>
  );
});
