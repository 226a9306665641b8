import type { ReactNode } from "react";
import { RecordRow } from "@/components/records/format/record-row";
import { Panel } from "@/components/ui/panel";
import { ShowMoreList } from "@/components/ui/show-more-list";
import type { Evidence, Sample } from "@/lib/lineage/model";
import { verificationInWords } from "@/lib/lineage/wording";
import type { MeshRecord } from "@/lib/model/record";
import { formatNumber } from "@/lib/text/words";

const TIES =
  "A decision can cite messages by file, session or turn, and a message can name its key.";

export function EvidencePanel({ evidence }: { evidence: Evidence }): ReactNode {
  const groups: [string, Sample<MeshRecord>][] = [
    ["Messages that it cites", evidence.cited],
    ["Messages that name it", evidence.mentioning],
    ["Claims", evidence.claims],
    ["Open flags", evidence.openFlags],
    ["Session log", evidence.log],
  ];
  return (
    <Panel
      title="Evidence"
      tone="rose"
      note={`${verificationInWords(evidence.verification)}. ${evidence.verification.messages === 0 ? TIES : "Unverified is not false."}`}
    >
      {groups.map(([title, { items, total }]) =>
        total === 0 ? null : (
          <section key={title} aria-label={title} className="flex flex-col gap-1">
            <h3 className="caps text-label text-tone">
              {title}: {items.length < total ? `the first ${items.length} of ` : null}
              {formatNumber(total)}
            </h3>
            <ShowMoreList most={3}>
              {items.map((record) => (
                <RecordRow key={record.id} record={record} brief />
              ))}
            </ShowMoreList>
          </section>
        ),
      )}
    </Panel>
  );
}
