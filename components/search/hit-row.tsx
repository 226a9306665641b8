import type { ReactNode } from "react";
import { useSummary } from "@/components/live/provider";
import { useOpenHref } from "@/components/record/hrefs";
import { RowLink } from "@/components/record/record-row";
import { Tags } from "@/components/record/tags";
import { Time } from "@/components/record/time";
import { agentTone } from "@/components/record/tones";
import { momentOf } from "@/lib/moment";
import type { Hit } from "@/lib/search/model";
import { MarkedText } from "./marked-text";

export function HitRow({ record, title, snippet }: Hit): ReactNode {
  const openHref = useOpenHref();
  const agents = useSummary("agents");
  const at = momentOf(record);
  return (
    <RowLink
      href={openHref(record)}
      tone={agentTone(agents, record.agent)}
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
