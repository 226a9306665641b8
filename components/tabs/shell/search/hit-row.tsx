import type { ReactNode } from "react";
import { useOpenHref } from "@/components/records/format/hrefs";
import { RowLink } from "@/components/records/format/record-row";
import { Tags } from "@/components/records/format/tags";
import { Time } from "@/components/records/format/time";
import { useAgentTone } from "@/components/records/format/tones";
import type { Hit } from "@/lib/search/model";
import { momentOf } from "@/lib/time/moment";
import { MarkedText } from "./marked-text";

export function HitRow({ record, title, snippet }: Hit): ReactNode {
  const openHref = useOpenHref();
  const tone = useAgentTone(record.agent);
  const at = momentOf(record);
  return (
    <RowLink
      href={openHref(record)}
      tone={tone}
      title={<MarkedText {...title} />}
      corner={at ? <Time at={at} /> : null}
    >
      {snippet ? (
        <span className="text-muted">
          <MarkedText {...snippet} />
        </span>
      ) : null}
      <Tags record={record} showKind />
    </RowLink>
  );
}
