import type { ReactNode } from "react";
import { Anchor } from "@/components/lcars/anchor";
import { Stack } from "@/components/lcars/layout";
import { Notice } from "@/components/lcars/notice";
import { Panel } from "@/components/lcars/panel";
import { Segment, SegmentLink } from "@/components/lcars/segment";
import { useOpenHref } from "@/components/record/hrefs";
import { Tags } from "@/components/record/tags";
import { counted } from "@/components/record/words";
import type { Lineage, Trace } from "@/lib/lineage/model";
import { KNOCK_ON_ORDERS } from "@/lib/lineage/walk";
import type { Decision } from "@/lib/model/knowledge";
import { EvidencePanel } from "./evidence";
import { useFocusHref } from "./focus";
import { Parents } from "./parents";

/** Why one decision was made, on what evidence, and what falls with it. */
export function Dossier({ lineage, trace }: { lineage: Lineage; trace: Trace }): ReactNode {
  const openHref = useOpenHref();
  const nodes = new Map(lineage.nodes.map((node) => [node.id, node]));
  const named = (orders: string[][]): Decision[][] =>
    orders.map((ids) => ids.flatMap((id) => nodes.get(id) ?? []));
  const decision = nodes.get(trace.id);
  if (!decision) return null;
  return (
    <Stack>
      <Panel
        title="Decision"
        tone="orange"
        controls={
          <SegmentLink tone="slate" href={openHref(decision)}>
            Read all
          </SegmentLink>
        }
      >
        <div className="flex flex-col gap-1">
          <h3 className="text-label font-medium">{decision.key}</h3>
          <Tags record={decision} brief />
          <p className="line-clamp-4 text-muted">
            {decision.text ?? "No data: it was recorded without its text."}
          </p>
        </div>
        {trace.circular ? (
          <Notice title="Circular" tone="warn">
            This decision is among its own ancestors.
          </Notice>
        ) : null}
      </Panel>
      <Parents lineage={lineage} decision={decision} />
      {trace.ancestors.length > 0 ? (
        <Orders title="Ancestors" orders={named(trace.ancestors)} />
      ) : null}
      <Orders title="Knock-on" orders={named(trace.knockOn)} beyond={trace.beyond} />
      <EvidencePanel evidence={trace.evidence} />
    </Stack>
  );
}

function Orders({
  title,
  orders,
  beyond = 0,
}: {
  title: string;
  orders: Decision[][];
  beyond?: number;
}): ReactNode {
  const focusHref = useFocusHref();
  return (
    <Panel title={title} tone="blue" controls={<Segment>{orders.flat().length + beyond}</Segment>}>
      {orders.length === 0 ? (
        <p className="text-muted">No decision derives from this one.</p>
      ) : (
        <ol data-rows className="flex flex-col gap-1">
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
