import type { ReactNode } from "react";
import { Time } from "@/components/records/format/time";
import { Panel } from "@/components/ui/panel";
import type { Episode } from "@/lib/model/kinds/episodes";
import { inWords } from "@/lib/text/words";

export function EpisodeEvents({ episode }: { episode: Episode }): ReactNode {
  return (
    <Panel
      title="Events"
      tone="blue"
      note={episode.marks.flatMap(({ reason }) => reason ?? []).join(" ")}
    >
      <ol className="flex flex-col gap-2">
        {episode.events.map(
          ({ key, at, category, subject, result, evidence, invalidates, uncertainty }) => (
            <li key={key} className="stripe">
              <p className="caps text-label text-tone">
                {inWords(category)}{" "}
                <span className="font-normal text-muted">
                  {key}, <Time at={at} />
                </span>
              </p>
              <p>{[subject, result].filter(Boolean).join(": ")}</p>
              {evidence.length > 0 ? (
                <p className="text-muted">Evidence: {evidence.join(", ")}</p>
              ) : null}
              {invalidates.length > 0 ? (
                <p className="text-muted">Invalidates: {invalidates.join(", ")}</p>
              ) : null}
              {uncertainty === null ? null : (
                <p className="text-muted">Uncertainty: {uncertainty}</p>
              )}
            </li>
          ),
        )}
      </ol>
    </Panel>
  );
}
