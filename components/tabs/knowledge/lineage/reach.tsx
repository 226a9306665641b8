import type { ReactNode } from "react";
import { Anchor } from "@/components/ui/anchor";
import { Columns } from "@/components/ui/layout";
import { Panel } from "@/components/ui/panel";
import { Segment } from "@/components/ui/segment";
import type { Lineage, Trace } from "@/lib/lineage/model";
import { KNOCK_ON_ORDERS } from "@/lib/lineage/walk";
import type { Decision } from "@/lib/model/kinds/decisions";
import { counted } from "@/lib/text/words";
import { useFocusHref } from "./focus";

/** A decision's ancestors and dependents, grouped by their distance from it. */
export function ReachPanel({ lineage, trace }: { lineage: Lineage; trace: Trace }): ReactNode {
  const nodes = new Map(lineage.nodes.map((node) => [node.id, node]));
  const named = (orders: string[][]): Decision[][] =>
    orders.map((ids) => ids.flatMap((id) => nodes.get(id) ?? []));
  return (
    <Columns className="flex-none md:grid-cols-2">
      <Orders
        title="Ancestors"
        orders={named(trace.ancestors)}
        empty="It derives from no other decision."
      />
      <Orders
        title="Knock-on"
        orders={named(trace.knockOn)}
        beyond={trace.beyond}
        empty="No decision derives from it."
      />
    </Columns>
  );
}

interface OrdersProps {
  title: string;
  orders: Decision[][];
  beyond?: number;
  empty: string;
}

function Orders({ title, orders, beyond = 0, empty }: OrdersProps): ReactNode {
  const focusHref = useFocusHref();
  return (
    <Panel title={title} tone="blue" controls={<Segment>{orders.flat().length + beyond}</Segment>}>
      {orders.length === 0 ? (
        <p className="text-muted">{empty}</p>
      ) : (
        <ol data-rows className="flex flex-col gap-1 overflow-y-auto lg:max-h-[22vh]">
          {orders.map((decisions, place) => (
            <li key={place} className="flex gap-2">
              <span className="caps w-16 flex-none bg-tone px-2 py-0.5 text-right text-label whitespace-nowrap text-black">
                Order {place + 1}
              </span>
              <span className="flex min-w-0 flex-1 flex-col">
                {decisions.map((decision) => (
                  <Anchor
                    key={decision.id}
                    data-row
                    href={focusHref(decision)}
                    className="px-1 py-0.5 hover:bg-well"
                  >
                    {decision.key}
                  </Anchor>
                ))}
              </span>
            </li>
          ))}
        </ol>
      )}
      {beyond > 0 ? (
        <p className="text-muted">
          And {counted(beyond, "decision")} beyond order {KNOCK_ON_ORDERS}.
        </p>
      ) : null}
    </Panel>
  );
}
