import type { ReactNode } from "react";
import { CartesianGrid, Legend, Line, LineChart, XAxis, YAxis } from "recharts";
import { shortTime } from "@/components/records/format/time-words";
import { useLive } from "@/components/records/live/provider";
import { AXIS_TEXT, RULE } from "@/components/ui/charts/axis-style";
import { colourOf } from "@/components/ui/tone";
import type { TrailPoint } from "@/lib/model/kinds/psychometrics";
import { isoTime } from "@/lib/time/moment";

const AXIS = { tick: AXIS_TEXT, tickLine: false, stroke: RULE } as const;
const LINE = { strokeWidth: 2, dot: false, isAnimationActive: false } as const;

export function HistoryChart({ trail }: { trail: TrailPoint[] }): ReactNode {
  const zone = useLive((state) => state.zone);
  const latest = trail.at(-1)?.at ?? 0;
  const points = trail.map(({ at, load, reserve }) => ({
    at,
    load,
    reserve: reserve === null ? null : 100 * reserve,
  }));
  return (
    <LineChart
      responsive
      width="100%"
      height="100%"
      data={points}
      accessibilityLayer={false}
      margin={{ top: 8, right: 24 }}
      className="caps font-normal **:outline-none"
    >
      <CartesianGrid stroke={RULE} vertical={false} />
      <XAxis
        {...AXIS}
        dataKey="at"
        type="number"
        domain={["dataMin", "dataMax"]}
        tickFormatter={(at: number) => shortTime(isoTime(at), latest, zone)}
      />
      <YAxis {...AXIS} domain={[0, 100]} width={32} />
      <Legend />
      <Line {...LINE} dataKey="load" name="Load, of 100" stroke={colourOf("orange")} />
      <Line
        {...LINE}
        dataKey="reserve"
        name="Reserve, in %"
        stroke={colourOf("blue")}
        strokeDasharray="6 3"
      />
    </LineChart>
  );
}
