import type { ReactNode } from "react";
import { useOpenHref } from "@/components/records/format/hrefs";
import { useLive } from "@/components/records/live/provider";
import { Figure, Figures } from "@/components/ui/figure";
import { isLive, isTranscriptGone, type Run, type RunActivity } from "@/lib/model/kinds/runs";
import { dollarsInWords, durationInWords, formatNumber, inWords } from "@/lib/text/words";
import { costInWords } from "./spending";

function contextInWords({ contextTokens, contextWindow }: RunActivity): string {
  if (contextTokens === null) return "it made no model call";
  return contextWindow === null ? "tokens" : `of ${formatNumber(contextWindow)} tokens`;
}

export function RunFigures({ run }: { run: Run & RunActivity }): ReactNode {
  const href = useOpenHref()(run);
  const { costUsd, toolCalls, failedToolCalls, contextTokens, durationMs } = run;
  const now = useLive((state) => state.now);
  const state = isLive(run, now) ? "going on" : (run.status ?? "its end is not known");
  const outcome = run.error ?? inWords(state);
  const isGone = isTranscriptGone(run);
  return (
    <Figures>
      <Figure
        href={href}
        tone={run.failed ? "bad" : "blue"}
        label="Duration"
        value={durationMs === null ? null : durationInWords(durationMs)}
        detail={durationMs === null ? `it was not reported. ${outcome}` : outcome}
      />
      <Figure
        href={href}
        tone="orange"
        label="Cost"
        value={costUsd === null ? null : dollarsInWords(costUsd)}
        detail={costInWords(run)}
      />
      <Figure
        href={href}
        tone="lilac"
        label="Tool calls"
        value={isGone ? null : formatNumber(toolCalls)}
        detail={isGone ? "its transcript is gone" : `${formatNumber(failedToolCalls)} failed`}
      />
      <Figure
        href={href}
        tone="peach"
        label="Context"
        value={contextTokens === null ? null : formatNumber(contextTokens)}
        detail={contextInWords(run)}
      />
    </Figures>
  );
}
