import type { ReactNode } from "react";
import { useOpenHref } from "@/components/records/format/hrefs";
import { AgentName } from "@/components/records/format/tags";
import { Anchor } from "@/components/ui/anchor";
import { useShowMore } from "@/components/ui/show-more-list";
import type { Tone } from "@/components/ui/tone";
import type { Round, Vote } from "@/lib/model/kinds/rounds";
import { cutTo } from "@/lib/text/cut";

const TONES: Record<Vote, Tone> = {
  agree: "good",
  disagree: "rose",
  abstain: "slate",
  escalate: "warn",
};
const VOTES_AT_ONCE = 200;
const MARK = "caps block rounded-r-full px-3 py-0.5 text-label";

export function Votes({ round }: { round: Round }): ReactNode {
  const openHref = useOpenHref();
  const [votes, more] = useShowMore(round.votes, VOTES_AT_ONCE);
  return (
    <div className="flex flex-col gap-2">
      <p>{round.reason}</p>
      <dl
        aria-label="Votes"
        className="grid items-baseline grid-cols-[fit-content(60%)_fit-content(40%)] gap-x-3 gap-y-1"
      >
        {votes.map(({ agent, vote, asWritten, messageId }) => (
          <div key={agent} className="contents">
            <dt className="caps text-label">
              <AgentName name={agent} />
            </dt>
            <dd>
              <Anchor
                href={openHref({ kind: "messages", id: messageId })}
                data-tone={vote ? TONES[vote] : "muted"}
                className={`key ${MARK}`}
              >
                {vote ? asWritten : `Not understood: ${cutTo(asWritten, 40)}`}
              </Anchor>
            </dd>
          </div>
        ))}
        {round.awaiting.map((agent) => (
          <div key={agent} className="contents">
            <dt className="caps text-label">
              <AgentName name={agent} />
            </dt>
            <dd className={`${MARK} bg-well text-muted`}>No vote</dd>
          </div>
        ))}
      </dl>
      {more}
    </div>
  );
}
