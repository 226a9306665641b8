import type { ReactNode } from "react";
import {
  CartesianGrid,
  ErrorBar,
  ReferenceLine,
  Scatter,
  ScatterChart,
  XAxis,
  YAxis,
} from "recharts";
import { percent } from "@/components/records/format/rate-words";
import { AXIS_TEXT, RULE } from "@/components/ui/charts/axis-style";
import { colourOf, type Tone } from "@/components/ui/tone";
import type { ConfidenceBand } from "@/lib/statistics/calibration";

const AXIS = {
  type: "number",
  domain: [0, 1],
  tickFormatter: percent,
  tick: AXIS_TEXT,
  tickLine: false,
  stroke: RULE,
} as const;
const DIAGONAL = [
  { x: 0, y: 0 },
  { x: 1, y: 1 },
] as const;

/** Draws a point for each band with enough cases. The rows beside it give the figures as text. */
export function CalibrationCurve({
  bands,
  tone,
}: {
  bands: ConfidenceBand[];
  tone: Tone;
}): ReactNode {
  const points = bands.flatMap(({ stated, verified: { estimate } }) => {
    if (!estimate) return [];
    const { share, low, high } = estimate;
    return { stated, share, errorBar: [share - low, high - share] };
  });
  return (
    <ScatterChart
      responsive
      width="100%"
      height="100%"
      accessibilityLayer={false}
      margin={{ top: 8, right: 16, bottom: 0, left: 0 }}
      className="caps font-normal **:outline-none"
    >
      <CartesianGrid stroke={RULE} />
      <XAxis
        {...AXIS}
        dataKey="stated"
        height={44}
        label={{
          value: "stated confidence (dashed: verified as stated)",
          position: "insideBottom",
          ...AXIS_TEXT,
        }}
      />
      <YAxis
        {...AXIS}
        dataKey="share"
        width={68}
        label={{
          value: "verified",
          angle: -90,
          position: "insideLeft",
          offset: 10,
          textAnchor: "middle",
          ...AXIS_TEXT,
        }}
      />
      <ReferenceLine segment={DIAGONAL} stroke={colourOf("sand")} strokeDasharray="4 6" />
      <Scatter
        data={points}
        fill={colourOf(tone)}
        line={{ strokeWidth: 2 }}
        isAnimationActive={false}
      >
        <ErrorBar
          dataKey="errorBar"
          direction="y"
          stroke={colourOf(tone)}
          isAnimationActive={false}
        />
      </Scatter>
    </ScatterChart>
  );
}
