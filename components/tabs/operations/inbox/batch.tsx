"use client";

import { type ReactNode, useState } from "react";
import { ConditionsField } from "@/components/records/controls/conditions";
import { Confirm } from "@/components/records/controls/confirm";
import { FollowUpsButton } from "@/components/records/controls/follow-up";
import { PlanWarnings } from "@/components/records/controls/plan";
import { VerdictButtons, VERDICTS } from "@/components/records/controls/verdict-buttons";
import { Body } from "@/components/records/format/body";
import { requestHref } from "@/components/records/format/hrefs";
import { Tags } from "@/components/records/format/tags";
import { NotLoaded } from "@/components/records/live/not-loaded";
import { useCommand } from "@/components/records/live/use-command";
import { useResource } from "@/components/records/live/use-resource";
import { Anchor } from "@/components/ui/anchor";
import { TextArea } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { Pill } from "@/components/ui/pill";
import type { BatchItem, BatchResult } from "@/lib/api/commands";
import { counted, someOf } from "@/lib/text/words";

const OFFERED = ["approve", "deny"] as const;
type BatchVerdict = (typeof OFFERED)[number];

/**
 * Decides several requests at once. They are fetched only once, so the operator confirms exactly
 * what is shown. The server leaves out and names any request that has changed since.
 */
export function Batch({ ids }: { ids: string[] }): ReactNode {
  const query = ids.map((id) => ["id", id]);
  const { data, problem } = useResource("GET approvals/batch", { query });
  const [items, setItems] = useState<BatchItem[] | null>(null);
  if (items === null && data) setItems(data.items);
  return items ? <BatchForm items={items} /> : <NotLoaded problem={problem} />;
}

function BatchForm({ items }: { items: BatchItem[] }): ReactNode {
  const command = useCommand();
  const [leftOut, setLeftOut] = useState<BatchItem[]>([]);
  const [verdict, setVerdict] = useState<BatchVerdict | null>(null);
  const [reason, setReason] = useState("");
  const [conditions, setConditions] = useState<string | null>(null);
  const [result, setResult] = useState<BatchResult | null>(null);
  const chosen = items.filter((item) => item.obstacle === null && !leftOut.includes(item));

  function choose(next: BatchVerdict | null): void {
    if (next === verdict) return;
    command.clear();
    setVerdict(next);
    setReason("");
    setConditions(null);
  }

  if (result) return <Result result={result} />;
  const isApproval = verdict === "approve";
  const approvedGates = isApproval ? chosen.map(({ approval }) => approval.gateId) : [];
  const withGates = new Set(chosen.map((item) => item.allReleasesIn ?? item.approval.id));
  const otherGates = new Set(
    items
      .filter(({ approval }) => withGates.has(approval.id))
      .flatMap(({ releases }) => releases)
      .filter(({ id }) => !approvedGates.includes(id))
      .map(({ key }) => key),
  );
  const warnings = [...new Set(chosen.flatMap((item) => item.warnings))];

  function toggle(item: BatchItem): void {
    setLeftOut(
      leftOut.includes(item) ? leftOut.filter((each) => each !== item) : [...leftOut, item],
    );
  }

  async function give(given: BatchVerdict): Promise<void> {
    const named = chosen.map(({ approval: { id, cid } }) => ({ id, cid }));
    const body = { verdict: given, reason, conditions, items: named };
    setResult((await command.send("POST approvals/batch", { body }))?.answer ?? null);
  }

  return (
    <div className="flex flex-col gap-6 py-3 pr-2">
      <ol aria-label="Requests" className="space-y-4">
        {items.map((item) => (
          <BatchRow
            key={item.approval.id}
            item={item}
            isChosen={chosen.includes(item)}
            onToggle={() => toggle(item)}
          />
        ))}
      </ol>
      <VerdictButtons offered={OFFERED} chosen={verdict} onChoose={choose} />
      {verdict ? (
        <Confirm
          key={verdict}
          command={command}
          label={`${VERDICTS[verdict].label} ${counted(chosen.length, "request")}`}
          tone={VERDICTS[verdict].tone}
          disabled={chosen.length === 0}
          onConfirm={() => give(verdict)}
          onCancel={() => choose(null)}
        >
          {otherGates.size > 0 ? (
            <Notice title="This releases gates" tone="warn">
              Under the sync script, an agent stops waiting at any message from you, whatever it
              says. This releases {someOf([...otherGates])} without approving them.
            </Notice>
          ) : null}
          <PlanWarnings plan={{ obstacle: null, warnings }} />
          <TextArea
            autoFocus
            label={VERDICTS[verdict].reasonLabel}
            required={!isApproval}
            value={reason}
            onChange={setReason}
          />
          {isApproval ? <ConditionsField value={conditions} onChange={setConditions} /> : null}
        </Confirm>
      ) : null}
    </div>
  );
}

interface BatchRowProps {
  item: BatchItem;
  isChosen: boolean;
  onToggle: () => void;
}

function BatchRow({
  item: { approval, obstacle, body },
  isChosen,
  onToggle,
}: BatchRowProps): ReactNode {
  return (
    <li data-tone={isChosen ? "lilac" : "slate"} className="stripe flex flex-col gap-1">
      <div className="flex items-start justify-between gap-3">
        <h3 className="min-w-0 font-medium">
          {approval.subject}
          <Tags record={approval} />
        </h3>
        {obstacle === null ? (
          <Pill tone="slate" onClick={onToggle}>
            {isChosen ? "Leave out" : "Put back"}
          </Pill>
        ) : null}
      </div>
      {obstacle ? <p className="text-warn">{obstacle}</p> : null}
      {isChosen && body !== null ? <Body value={body} /> : null}
    </li>
  );
}

function Result({ result: { decided, left, failure } }: { result: BatchResult }): ReactNode {
  return (
    <div role="status" className="flex flex-col items-start gap-3 py-3">
      <Notice title={`${counted(decided.length, "request")} decided`} tone="good">
        {failure === null ? null : `Not all are delivered: ${failure}.`}
      </Notice>
      {left.map(({ id, subject, reason }) => (
        <Notice key={id} title="Not decided" tone="warn">
          <Anchor href={requestHref(id)} className="text-ink underline">
            {subject ?? id}
          </Anchor>
          <p>{reason}</p>
        </Notice>
      ))}
      <FollowUpsButton />
    </div>
  );
}
