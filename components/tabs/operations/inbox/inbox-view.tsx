"use client";

import clsx from "clsx";
import { type ReactNode, useLayoutEffect, useState } from "react";
import { DirectiveLink } from "@/components/records/controls/directive";
import { REQUEST } from "@/components/records/format/hrefs";
import { listParamsOf } from "@/components/records/format/list-params";
import { Withheld } from "@/components/records/format/no-data";
import { RecordRow } from "@/components/records/format/record-row";
import { RecordList } from "@/components/records/list/record-list";
import { useRecords } from "@/components/records/list/use-list";
import { useAddress } from "@/components/ui/address";
import { Screen, Split, Stack } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { usePermalinkParams } from "@/components/ui/permalink";
import type { MeshRecord } from "@/lib/model/record";
import { RequestPane } from "./request-pane";
import { SimilarRequests } from "./similar-requests";

/**
 * Returns the request to show, which is the chosen one or else the first that was pending, and the
 * pending request that follows it.
 */
function useShownRequest(
  chosen: string | null,
  pending: string[],
): { shown: string | null; next: string | undefined } {
  // The first request stays on the screen, even if a more urgent one arrives.
  const [first, setFirst] = useState<string | null>(null);
  if (first === null && pending[0] !== undefined) setFirst(pending[0]);
  const shown = chosen ?? first;

  // A decided request leaves the list, so its place is remembered: the next one has moved into it.
  const place = shown === null ? -1 : pending.indexOf(shown);
  const [last, setLast] = useState({ id: shown, place });
  if (place !== -1 && (last.id !== shown || last.place !== place)) setLast({ id: shown, place });
  const formerPlace = last.id === shown ? Math.max(last.place, 0) : 0;
  const from = place === -1 ? formerPlace : place + 1;
  return { shown, next: [...pending.slice(from), ...pending].find((id) => id !== shown) };
}

/** On a phone the list and the request take turns; on a wide screen they stand side by side. */
export function InboxView(): ReactNode {
  const address = useAddress();
  const { records } = useRecords("approvals", "status=pending");
  const waiting = records ?? [];
  const chosen = address.params.get(REQUEST);
  const { shown, next } = useShownRequest(
    chosen,
    waiting.map(({ id }) => id),
  );
  usePermalinkParams({ [REQUEST]: shown });
  // On a phone the list and the request scroll in one area, so each must start again at its top.
  useLayoutEffect(() => {
    document.querySelector("main")?.scrollTo({ top: 0 });
  }, [chosen]);

  const narrowed = listParamsOf("approvals", address.params).size > 0;

  const row = (record: MeshRecord): ReactNode => (
    <RecordRow
      record={record}
      href={address.hrefWith({ [REQUEST]: record.id })}
      current={record.id === shown}
    />
  );

  return (
    <Screen>
      <div className={clsx("flex flex-none flex-wrap gap-1", chosen && "max-lg:hidden")}>
        <DirectiveLink label="Write a directive" />
        <SimilarRequests pending={waiting.filter(({ status }) => status === "pending")} />
      </div>
      <Split className="lg:grid-cols-[minmax(0,3fr)_minmax(0,8fr)]">
        <Stack className={clsx(chosen && "max-lg:hidden")}>
          <RecordList
            primary
            plain
            flows
            list="approvals"
            name="pending"
            title="Waiting"
            tone="sand"
            base={{ status: "pending" }}
            empty={{
              title: "Nothing waits",
              text: "Escalations, halts, proposals and gates on the human arrive here.",
            }}
            className="lg:max-h-3/5 lg:flex-none"
            row={row}
          />
          <RecordList
            flows
            list="approvals"
            title={narrowed ? "Requests" : "Earlier"}
            tone="slate"
            base={{ sort: "-at", ...(!narrowed && { "urgency.from": "1" }) }}
            empty={{
              title: "None yet",
              text: "Requests that were deferred, decided or expired stay here.",
            }}
            className="lg:flex-1"
            row={row}
          />
        </Stack>
        <div className={clsx("relative lg:overflow-y-auto", !chosen && "max-lg:hidden")}>
          {shown !== null ? (
            <RequestPane key={shown} id={shown} next={next} />
          ) : records?.length === 0 ? (
            <Notice title="Nothing to decide" tone="good">
              Choose an earlier request to see how it ended.
              <Withheld />
            </Notice>
          ) : null}
        </div>
      </Split>
    </Screen>
  );
}
