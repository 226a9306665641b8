import type { ReactNode } from "react";
import { Meter } from "@/components/ui/meter";
import type { Block } from "@/lib/model/constructs";
import { formatNumber, inWords } from "@/lib/text/words";

/** Each number of a block as a bar from 0 to `top`. */
export function Gauges({ values, top = 1 }: { values: Block; top?: number }): ReactNode {
  return (
    <dl className="grid grid-cols-[auto_minmax(0,1fr)_auto] items-center gap-x-3 gap-y-1">
      {Object.entries(values).map(([field, value]) => (
        <div key={field} className="contents">
          <dt>{inWords(field)}</dt>
          <Meter share={typeof value === "number" ? value / top : 0} />
          <dd className="caps min-w-8 text-right text-label tabular-nums">
            {typeof value === "number" ? (
              formatNumber(value)
            ) : (
              <span className="text-slate">no data</span>
            )}
          </dd>
        </div>
      ))}
    </dl>
  );
}
