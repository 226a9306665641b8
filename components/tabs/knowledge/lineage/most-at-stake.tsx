import { type ReactNode, useState } from "react";
import { NoData } from "@/components/records/format/no-data";
import { RowLink } from "@/components/records/format/record-row";
import { NotLoaded } from "@/components/records/live/not-loaded";
import { useResource } from "@/components/records/live/use-resource";
import { Panel } from "@/components/ui/panel";
import { Pill } from "@/components/ui/pill";
import { ShowMoreList } from "@/components/ui/show-more-list";
import { verificationInWords } from "@/lib/lineage/wording";
import { counted } from "@/lib/text/words";
import { touchesLineage, useFocusHref } from "./focus";

const STEP = 25;

export function MostAtStakePanel(): ReactNode {
  const [limit, setLimit] = useState(STEP);
  const { data, problem } = useResource(
    "GET lineage/ranking",
    { query: { limit: String(limit) } },
    touchesLineage,
  );
  const focusHref = useFocusHref();
  return (
    <Panel
      title="Most at stake"
      tone="rose"
      note="Where most rests on least verification: the decisions that depend on each, times the share of its evidence that is unverified. Those that are wholly verified, or have no claim or flag to go by, come last, by their dependents. Open one to confirm or add its evidence."
    >
      <NotLoaded problem={problem} answer={data} />
      {data?.items.length === 0 ? <NoData>No decision rests on another.</NoData> : null}
      <ShowMoreList most={6}>
        {data?.items.map(({ decision, dependents, verification }) => (
          <RowLink
            key={decision.id}
            href={focusHref(decision)}
            tone="rose"
            title={decision.key}
            corner={counted(dependents, "dependent")}
          >
            <span className="text-muted">{verificationInWords(verification)}</span>
          </RowLink>
        ))}
      </ShowMoreList>
      {data?.items.length === limit ? (
        <Pill tone="slate" className="self-end" onClick={() => setLimit(limit + STEP)}>
          Rank further
        </Pill>
      ) : null}
    </Panel>
  );
}
