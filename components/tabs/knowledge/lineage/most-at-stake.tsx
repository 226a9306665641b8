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
      note="A decision ranks higher when more decisions depend on it and less of its evidence is verified. One with no claims or flags, or with only verified ones, comes last. Open one to confirm or add its evidence."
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
