import type { ReactNode } from "react";
import { listHref } from "@/components/records/format/hrefs";
import { Withheld } from "@/components/records/format/no-data";
import { RecordRow } from "@/components/records/format/record-row";
import { useSummary } from "@/components/records/live/provider";
import { Anchor } from "@/components/ui/anchor";
import { Panel } from "@/components/ui/panel";
import { Pill } from "@/components/ui/pill";
import { ShowMoreList } from "@/components/ui/show-more-list";
import type { Evidence, Sample, Tie } from "@/lib/lineage/model";
import {
  shortenedInWords,
  tieReasonOf,
  tieStatusOf,
  verificationInWords,
} from "@/lib/lineage/wording";
import type { Decision } from "@/lib/model/kinds/decisions";
import type { MeshRecord } from "@/lib/model/record";
import { formatNumber } from "@/lib/text/words";
import { dayIn, inZone, startOfDay } from "@/lib/time/days";
import { momentOf } from "@/lib/time/moment";
import { RecordPicker } from "./record-picker";
import { ReviewBar, ReviewDetails, useReviewing } from "./review";

const TIES =
  "A message is tied if the decision cites its file, turn or session, or if it came in the week before and shares the decision's wording.";

function Group({ title, children }: { title: string; children: ReactNode[] }): ReactNode {
  if (children.length === 0) return null;
  return (
    <section aria-label={title} className="flex flex-col gap-1">
      <h3 className="caps text-label text-tone">
        {title}: {formatNumber(children.length)}
      </h3>
      <ShowMoreList most={3}>{children}</ShowMoreList>
    </section>
  );
}

export function EvidencePanel({
  decision,
  evidence,
}: {
  decision: Decision;
  evidence: Evidence;
}): ReactNode {
  const reviewing = useReviewing(decision.id, "messages");
  const { timezone } = useSummary("mesh");
  const { ties, suggested, rejected, verification } = evidence;
  const at = momentOf(decision);
  const rowsOf = ({ items }: Sample<MeshRecord>): ReactNode[] =>
    items.map((record) => <RecordRow key={record.id} record={record} brief />);
  const tieRow = (tie: Tie): ReactNode => (
    <div key={tie.message.id} className="pb-2">
      <RecordRow record={tie.message} brief />
      <div className="pl-5">
        <ReviewDetails
          parentId={tie.message.id}
          reason={tieReasonOf(tie)}
          status={tieStatusOf(tie)}
          review={tie.review}
          reviewing={reviewing}
        />
      </div>
    </div>
  );

  return (
    <Panel
      title="Evidence"
      tone="rose"
      note={`${verificationInWords(verification)}. ${verification.messages === 0 ? TIES : "Unverified is not false."}`}
    >
      <Withheld />
      {evidence.shortened.map((session) => (
        <Anchor
          key={session}
          href={listHref("messages", { session })}
          className="text-muted underline"
        >
          {shortenedInWords(session)}
        </Anchor>
      ))}
      <Group title="Tied messages">{ties.map(tieRow)}</Group>
      <Group title="Weak ties, not counted">{suggested.map(tieRow)}</Group>
      <Group title="Rejected ties">{rejected.map(tieRow)}</Group>
      <ReviewBar of="Ties" reviewing={reviewing}>
        <RecordPicker
          kind="messages"
          label="Choose the message"
          trigger={<Pill disabled={reviewing.busy}>Add a tie</Pill>}
          within={
            at === null
              ? {}
              : { before: inZone(startOfDay(dayIn(at, timezone), timezone, 1), timezone) }
          }
          except={[...ties, ...suggested, ...rejected].map(({ message }) => message.id)}
          onPick={({ id }) => void reviewing.review(id, "add")}
        />
      </ReviewBar>
      <Group title="Claims">{rowsOf(evidence.claims)}</Group>
      <Group title="Open flags">{rowsOf(evidence.openFlags)}</Group>
      <Group title="Session log">{rowsOf(evidence.log)}</Group>
      <Group title="Cited, but written after it was made or first stated">
        {rowsOf(evidence.later)}
      </Group>
    </Panel>
  );
}
