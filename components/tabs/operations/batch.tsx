"use client";

import { type ReactNode, useRef, useState } from "react";
import { ConditionsField } from "@/components/records/controls/conditions";
import { Confirm } from "@/components/records/controls/confirm";
import { ToFollowUps } from "@/components/records/controls/follow-up";
import { Body } from "@/components/records/format/body";
import { listHref } from "@/components/records/format/hrefs";
import { Tags } from "@/components/records/format/tags";
import { Text } from "@/components/records/format/text";
import { NotLoaded } from "@/components/records/live/not-loaded";
import { useCommand } from "@/components/records/live/use-command";
import { useResource } from "@/components/records/live/use-resource";
import { editAddress, type Edits, useAddress } from "@/components/ui/address";
import { Anchor } from "@/components/ui/anchor";
import { TextArea } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { Pill, PillLink } from "@/components/ui/pill";
import { Sheet } from "@/components/ui/sheet";
import { useShortcuts } from "@/components/ui/use-shortcuts";
import { type BatchItem, type BatchResult, MOST_IN_BATCH } from "@/lib/api/commands";
import { type RequestGroup, similarRequests } from "@/lib/approvals/groups";
import type { Approval } from "@/lib/model/kinds/approvals";
import { cutTo } from "@/lib/text/cut";
import { counted } from "@/lib/text/words";

const BATCH = "batch";
const MOST_GROUPS = 4;
const VERDICTS = [
  ["approve", "a", "Approve", "good"],
  ["deny", "d", "Deny", "rose"],
] as const;

function close(): void {
  editAddress({ [BATCH]: null });
}

/** A pill for each group of similar requests, which opens the confirmation that decides them all. */
export function SimilarRequests({ pending }: { pending: Approval[] }): ReactNode {
  const { params, hrefWith } = useAddress();
  const groups = similarRequests(pending).filter(
    (_, place, all) => place < MOST_GROUPS - 1 || place === all.length - 1,
  );
  const editsOf = ({ requests }: RequestGroup): Edits => ({
    [BATCH]: requests.slice(0, MOST_IN_BATCH).map(({ id }) => id),
  });
  const owner = useRef<HTMLDivElement>(null);
  const [largest] = groups;
  useShortcuts(owner, { b: largest && (() => editAddress(editsOf(largest))) });
  const ids = params.getAll(BATCH);
  return (
    <div
      ref={owner}
      role="group"
      aria-label="Decide together"
      className="flex min-w-0 flex-wrap gap-1 lg:ml-auto"
    >
      {groups.map((group) => (
        <PillLink
          key={group.requests.map(({ id }) => id).join()}
          tone="lilac"
          href={hrefWith(editsOf(group))}
          aria-keyshortcuts={group === largest ? "b" : undefined}
        >
          Decide {group.requests.length}: <Text text={cutTo(group.label, 32)} />
        </PillLink>
      ))}
      {ids.length > 0 ? (
        <Sheet title="Decide together" tone="lilac" place="side" onClose={close}>
          <Batch key={ids.join()} ids={ids} />
        </Sheet>
      ) : null}
    </div>
  );
}

/** The requests are read once. What is confirmed is what is shown, and the server names any change. */
function Batch({ ids }: { ids: string[] }): ReactNode {
  const [version] = useState(() => Date.now());
  const query = new URLSearchParams(ids.map((id) => ["id", id]));
  const { data, problem } = useResource("GET approvals/batch", { query, version });
  const [items, setItems] = useState<BatchItem[] | null>(null);
  if (items === null && data) setItems(data.items);
  return items ? <BatchForm items={items} /> : <NotLoaded problem={problem} />;
}

function BatchForm({ items }: { items: BatchItem[] }): ReactNode {
  const command = useCommand();
  const [leftOut, setLeftOut] = useState<BatchItem[]>([]);
  const [verdict, setVerdict] = useState<(typeof VERDICTS)[number] | null>(null);
  const [reason, setReason] = useState("");
  const [conditions, setConditions] = useState<string | null>(null);
  const [result, setResult] = useState<BatchResult | null>(null);
  const chosen = items.filter((item) => item.obstacle === null && !leftOut.includes(item));
  const owner = useRef<HTMLDivElement>(null);

  function choose(next: typeof verdict): void {
    setVerdict(next);
    setReason("");
    setConditions(null);
  }
  useShortcuts(owner, Object.fromEntries(VERDICTS.map((each) => [each[1], () => choose(each)])));

  if (result) return <Result result={result} />;
  const isApproval = verdict?.[0] === "approve";
  const own = isApproval ? chosen.map(({ approval }) => approval.gateId) : [];
  const gates = new Set(
    chosen.flatMap(({ releases }) =>
      releases.flatMap(({ id, key }) => (own.includes(id) ? [] : key)),
    ),
  );

  async function give(): Promise<void> {
    const named = chosen.map(({ approval: { id, cid } }) => ({ id, cid }));
    const body = {
      verdict: isApproval ? "approve" : "deny",
      reason,
      conditions,
      items: named,
    } as const;
    setResult((await command.send("POST approvals/batch", { body }))?.answer ?? null);
  }

  return (
    <div ref={owner} className="flex flex-col gap-6 py-3 pr-2">
      <ol aria-label="Requests" className="space-y-4">
        {items.map((item) => (
          <li
            key={item.approval.id}
            data-tone={chosen.includes(item) ? "lilac" : "slate"}
            className="flex flex-col gap-1 border-l-8 border-tone pl-3"
          >
            <div className="flex items-start justify-between gap-3">
              <h3 className="min-w-0 font-medium">
                <Text text={item.approval.subject} />
                <Tags record={item.approval} />
              </h3>
              {item.obstacle === null ? (
                <Pill
                  tone="slate"
                  onClick={() =>
                    setLeftOut(
                      leftOut.includes(item)
                        ? leftOut.filter((each) => each !== item)
                        : [...leftOut, item],
                    )
                  }
                >
                  {leftOut.includes(item) ? "Put back" : "Leave out"}
                </Pill>
              ) : null}
            </div>
            {item.obstacle ? <p className="text-warn">{item.obstacle}</p> : null}
            {chosen.includes(item) && item.body !== null ? <Body value={item.body} /> : null}
          </li>
        ))}
      </ol>
      <div role="group" aria-label="Verdict" className="flex gap-1">
        {VERDICTS.map((each) => (
          <Pill
            key={each[0]}
            tone={each === verdict ? "ink" : each[3]}
            aria-pressed={each === verdict}
            aria-keyshortcuts={each[1]}
            onClick={() => choose(each)}
            className="min-w-28"
          >
            <span aria-hidden className="mr-auto text-prose max-md:hidden">
              {each[1]}
            </span>
            {each[2]}
          </Pill>
        ))}
      </div>
      {verdict ? (
        <Confirm
          key={verdict[0]}
          command={command}
          label={`${verdict[2]} ${counted(chosen.length, "request")}`}
          tone={verdict[3]}
          disabled={chosen.length === 0}
          onConfirm={give}
          onCancel={() => choose(null)}
        >
          {gates.size > 0 ? (
            <Notice title="This releases gates" tone="warn">
              Under the sync script, an agent stops waiting at any message from you, whatever it
              says. This releases {[...gates].join(", ")} without approving them.
            </Notice>
          ) : null}
          <TextArea
            autoFocus
            label={isApproval ? "A note, if you like" : "Reason"}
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

function Result({ result: { decided, left, failure } }: { result: BatchResult }): ReactNode {
  return (
    <div role="status" className="flex flex-col items-start gap-3 py-3">
      <Notice title={`${counted(decided.length, "request")} decided`} tone="good">
        {failure === null
          ? null
          : `Not all are delivered yet, and that is tried again: ${failure}.`}
      </Notice>
      {left.map(({ id, subject, reason }) => (
        <Notice key={id} title="Not decided" tone="warn">
          <Anchor href={`${listHref("approvals")}?request=${id}`} className="text-ink underline">
            <Text text={subject ?? id} />
          </Anchor>
          <p>{reason}</p>
        </Notice>
      ))}
      <ToFollowUps />
    </div>
  );
}
