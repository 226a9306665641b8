"use client";

import { type ReactNode, useState } from "react";
import { NotAllowed } from "@/components/records/controls/confirm";
import { NotLoaded } from "@/components/records/live/not-loaded";
import { useCommand } from "@/components/records/live/use-command";
import { useResource } from "@/components/records/live/use-resource";
import { TextArea } from "@/components/ui/field";
import { Failure, Notice } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { Pill } from "@/components/ui/pill";
import type { ScoringBody } from "@/lib/companions/psq";
import type { AnswerOf } from "@/lib/routes/all";
import { PsqScores } from "./psq-profile";

function Scoring({ body, label }: { body: ScoringBody | null; label: string }): ReactNode {
  const { send, whyNotAllowed, busy, refusal } = useCommand();
  const [scored, setScored] = useState<AnswerOf<"POST psq-scoring"> | null>(null);
  if (whyNotAllowed !== null) return <NotAllowed reason={whyNotAllowed} />;

  async function score(): Promise<void> {
    if (!body) return;
    setScored(null);
    setScored((await send("POST psq-scoring", { body }))?.answer ?? null);
  }
  return (
    <>
      <Pill
        tone="sand"
        className="self-start"
        disabled={busy || body === null}
        onClick={() => void score()}
      >
        {busy ? "Scoring…" : label}
      </Pill>
      {refusal === null ? null : <Failure title="Not scored">{refusal}</Failure>}
      {scored?.caveats.map((caveat) => (
        <Notice key={caveat} title="Not understood" tone="warn">
          {caveat}
        </Notice>
      ))}
      {scored ? <PsqScores profile={scored} /> : null}
    </>
  );
}

export function TextScorer(): ReactNode {
  const { data, problem } = useResource("GET companions", {});
  const connected = data?.psqConnected;
  const [text, setText] = useState("");
  return (
    <Panel title="Score a text" tone="sand">
      <NotLoaded problem={problem} answer={data} />
      {connected === false ? (
        <Notice title="No service is connected">
          Start Compositor with --psq-url and the address of a PSQ scorer, which answers POST
          /score. Compositor never makes up a score.
        </Notice>
      ) : null}
      {connected ? (
        <>
          <TextArea
            label="Text, which is sent to the service"
            rows={4}
            value={text}
            onChange={setText}
          />
          <Scoring key={text} label="Score" body={text.trim() === "" ? null : { text }} />
        </>
      ) : null}
    </Panel>
  );
}

export function MessageScorer({ messageId }: { messageId: string }): ReactNode {
  if (!useResource("GET companions", {}).data?.psqConnected) return null;
  return (
    <Panel
      title="Psychological safety"
      tone="lilac"
      note="This sends its subject and body to the PSQ service."
    >
      <Scoring key={messageId} label="Score this message" body={{ messageId }} />
    </Panel>
  );
}
