"use client";

import { type ReactNode, useEffect, useState } from "react";
import { CountsPanel } from "@/components/records/charts/chart-panel";
import { Confirm, NotAllowed } from "@/components/records/controls/confirm";
import { useRecord } from "@/components/records/list/use-record";
import { NotLoaded, NotLoadedPanel } from "@/components/records/live/not-loaded";
import { useLive } from "@/components/records/live/provider";
import { useCommand } from "@/components/records/live/use-command";
import { StepList } from "@/components/records/runs/step-list";
import { NEEDS_KEY, useTimeline } from "@/components/records/runs/use-timeline";
import { useAddress } from "@/components/ui/address";
import { TextArea, TextField } from "@/components/ui/field";
import { Aside, Screen, Split } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { SegmentButton } from "@/components/ui/segment";
import { useStateFor } from "@/components/ui/use-state-for";
import { hasActivity, isLive } from "@/lib/model/kinds/runs";
import type { RunStep } from "@/lib/runs/model";
import { counted } from "@/lib/text/words";
import { RunFigures } from "./run-figures";

const REPLAY_STEP_MS = 700;

interface WordsFormProps {
  id: string;
  live: boolean;
  waiting: string[];
}

/** Sends text into a live run. If the run ends during the typing, the form stays so that no text is lost. */
function WordsForm({ id, live, waiting }: WordsFormProps): ReactNode {
  const command = useCommand();
  const [text, setText] = useState("");
  async function send(): Promise<void> {
    if (await command.send("POST runs/{id}/words", { id, body: { text } })) setText("");
  }
  if (!live && text === "") return <UnreadWords words={waiting} />;
  return (
    <Panel
      title="Say something"
      tone="sand"
      note="The agent's hook passes it on at the next tool call. It then appears among the steps."
    >
      <Confirm command={command} label="Send into the run" disabled={!live} onConfirm={send}>
        <TextArea required label="Your words" value={text} onChange={setText} />
        {live ? null : (
          <Notice role="alert" title="The run is no longer live" tone="warn">
            These words were not sent.
          </Notice>
        )}
      </Confirm>
      <UnreadWords words={waiting} />
    </Panel>
  );
}

function UnreadWords({ words }: { words: string[] }): ReactNode {
  return words.map((text, place) => (
    <Notice key={place} title="Not passed on" tone="warn">
      {text}
    </Notice>
  ));
}

/** Returns how many steps a replay has reached, or null if none is playing, and a toggle for it. */
function useReplay(length: number): [reached: number | null, toggle: () => void] {
  const [reached, setReached] = useState<number | null>(null);
  useEffect(() => {
    if (reached === null) return;
    const timer = setTimeout(
      () => setReached(reached < length ? reached + 1 : null),
      REPLAY_STEP_MS,
    );
    return () => clearTimeout(timer);
  }, [reached, length]);
  return [reached, () => setReached(reached === null ? 1 : null)];
}

/** Whether a step's text, tool or input contains some words, which are given in lower case. */
function mentions({ text, call }: RunStep, words: string): boolean {
  return [text, call?.tool, ...Object.values(call?.input ?? {})].some(
    (value) => typeof value === "string" && value.toLowerCase().includes(words),
  );
}

/** One run, step by step, as it happens. */
export function RunView({ id }: { id: string }): ReactNode {
  const { data: run, problem } = useRecord("runs", id);
  const timeline = useTimeline(run?.id ?? null);
  const { params, hrefWith } = useAddress();
  const now = useLive((state) => state.now);
  const all = timeline?.data?.steps ?? [];
  const [reached, toggleReplay] = useReplay(all.length);
  const chosen = params.get("step");
  // A search must not hide the step that was just chosen.
  const [search, setSearch] = useStateFor(chosen, "");
  if (!run) return <NotLoadedPanel title="Run" tone="blue" problem={problem} />;

  const played = all.slice(0, reached ?? undefined);
  const wanted = search.trim().toLowerCase();
  const steps = wanted === "" ? played : played.filter((step) => mentions(step, wanted));
  const context = played.flatMap(({ id: step, depth, contextTokens, type }, place) =>
    depth === 0 && contextTokens !== null && type !== "prompt"
      ? { label: String(place + 1), href: hrefWith({ step }), count: contextTokens }
      : [],
  );
  const waiting = timeline?.data?.waitingWords ?? [];

  return (
    <Screen>
      {hasActivity(run) ? <RunFigures run={run} /> : null}
      <Split>
        <Panel
          title={`Run of ${run.agent ?? "an unknown agent"}`}
          tone="blue"
          controls={
            all.length > 1 ? (
              <SegmentButton tone={reached === null ? "sand" : "ink"} onClick={toggleReplay}>
                {reached === null ? "Replay" : "Stop"}
              </SegmentButton>
            ) : null
          }
        >
          {timeline ? (
            <>
              <TextField
                type="search"
                label="Search the steps"
                value={search}
                onChange={setSearch}
              />
              <NotLoaded problem={timeline.problem} answer={timeline.data} />
              {timeline.data?.notes.map((note) => (
                <p key={note} className="text-muted">
                  {note}
                </p>
              ))}
              {wanted === "" ? null : (
                <p role="status" className="text-muted">
                  {steps.length} of {counted(played.length, "step")}{" "}
                  {steps.length === 1 ? "matches" : "match"}.
                </p>
              )}
              <div className="relative min-h-0 flex-1 lg:overflow-y-auto">
                <StepList
                  steps={steps}
                  marked={reached === null ? chosen : (played.at(-1)?.id ?? null)}
                />
              </div>
            </>
          ) : (
            <NotAllowed reason={NEEDS_KEY} />
          )}
        </Panel>
        <Aside>
          <CountsPanel
            title="Context"
            tone="peach"
            form="columns"
            category="step"
            unit="tokens"
            rows={context}
            empty="No step states the size of its context."
          />
          <WordsForm id={run.id} live={isLive(run, now)} waiting={waiting} />
        </Aside>
      </Split>
    </Screen>
  );
}
