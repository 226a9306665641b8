"use client";

import clsx from "clsx";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { DirectiveLink } from "@/components/records/controls/directive";
import { RequestPanel } from "@/components/records/controls/request";
import { Links } from "@/components/records/drawer/links";
import { paramsOf } from "@/components/records/format/list-params";
import { RecordRow } from "@/components/records/format/record-row";
import { Tags } from "@/components/records/format/tags";
import { Text } from "@/components/records/format/text";
import { RecordList } from "@/components/records/list/record-list";
import { useRecords } from "@/components/records/list/use-list";
import { useRecord } from "@/components/records/list/use-record";
import { NotLoaded } from "@/components/records/live/not-loaded";
import { editAddress, useAddress } from "@/components/ui/address";
import { Columns, Screen, Split, Stack } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { usePinned } from "@/components/ui/permalink";
import { Pill, PillLink } from "@/components/ui/pill";
import { useShortcuts } from "@/components/ui/use-shortcuts";
import { MAX_LIMIT } from "@/lib/list/query";
import type { MeshRecord } from "@/lib/model/record";
import { cutTo, LONGEST } from "@/lib/text/cut";
import { otherCaveats } from "@/lib/text/mask";
import { SimilarRequests } from "./batch";

const REQUEST = "request";

const SIDE_PANELS = {
  Claims: "It makes no claims.",
  "Open flags": "It has no open flags.",
  Thread: "It is in no thread.",
};

/** On a phone the list and the request take turns; on a wide screen they stand side by side. */
export function InboxView(): ReactNode {
  const address = useAddress();
  const waiting = useRecords("approvals", `status=pending&limit=${MAX_LIMIT}`);
  const pending = waiting.map(({ id }) => id);
  // The first request stays on the screen, even if a more urgent one arrives.
  const [first, setFirst] = useState<string | null>(null);
  if (first === null && pending[0] !== undefined) setFirst(pending[0]);
  const chosen = address.params.get(REQUEST);
  const shown = chosen ?? first;
  // A request that has been decided leaves the list, and the one after it takes its place.
  const place = shown === null ? -1 : pending.indexOf(shown);
  const [last, setLast] = useState({ id: shown, place });
  if (place !== -1 && (last.id !== shown || last.place !== place)) setLast({ id: shown, place });
  const from = place !== -1 ? place + 1 : last.id === shown ? Math.max(last.place, 0) : 0;
  const next = [...pending.slice(from), ...pending].find((id) => id !== shown);
  usePinned({ [REQUEST]: shown });

  const narrowed = paramsOf("approvals", address.params).size > 0;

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
          {shown === null ? (
            <Notice title="Nothing to decide" tone="good">
              Choose an earlier request to see how it ended.
            </Notice>
          ) : (
            <Chosen key={shown} id={shown} next={next} />
          )}
        </div>
      </Split>
    </Screen>
  );
}

function Chosen({ id, next }: { id: string; next: string | undefined }): ReactNode {
  const address = useAddress();
  const { data: approval, problem } = useRecord("approvals", id);
  const owner = useRef<HTMLDivElement>(null);
  const goOn = next === undefined ? undefined : (): void => editAddress({ [REQUEST]: next });
  useShortcuts(owner, { n: goOn });
  // A link may hold an older id of the request. Lists have only the present id, so switch to it.
  const presentId = approval?.id ?? id;
  useEffect(() => {
    if (presentId !== id) editAddress({ [REQUEST]: presentId }, "replace");
  }, [presentId, id]);

  return (
    <div ref={owner} className="flex flex-col gap-3">
      <div className="flex justify-between gap-1 lg:hidden">
        <PillLink tone="slate" href={address.hrefWith({ [REQUEST]: null })}>
          All requests
        </PillLink>
        {goOn ? (
          <Pill tone="sand" onClick={goOn}>
            Next request
          </Pill>
        ) : null}
      </div>
      <NotLoaded
        problem={problem}
        answer={approval}
        title={approval ? "This is an earlier reading" : "This request could not be read"}
      />
      {approval ? (
        <Columns className="lg:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]">
          <Stack>
            <div className="flex flex-col gap-1">
              <h2 className="text-title leading-8 font-medium">
                <Text text={cutTo(approval.subject, LONGEST.heading)} />
              </h2>
              <Tags record={approval} />
              {otherCaveats(approval.caveats).map((caveat) => (
                <p key={caveat} className="text-warn">
                  <Text text={caveat} />
                </p>
              ))}
              {goOn && approval.status !== "pending" ? (
                <Pill
                  tone="sand"
                  aria-keyshortcuts="n"
                  onClick={goOn}
                  className="mt-2 self-start max-lg:hidden"
                >
                  Next request
                </Pill>
              ) : null}
            </div>
            <RequestPanel target={approval} />
          </Stack>
          <Stack>
            {Object.entries(SIDE_PANELS).map(([label, none]) => {
              const group = approval.links.find((each) => each.label === label);
              return group ? (
                <Links key={label} group={group} />
              ) : (
                <Panel key={label} title={label} tone="slate" note={none}>
                  {null}
                </Panel>
              );
            })}
          </Stack>
        </Columns>
      ) : null}
    </div>
  );
}
