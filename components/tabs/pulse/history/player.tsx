import { type ReactNode, useEffect, useState } from "react";
import { OPEN } from "@/components/records/format/hrefs";
import { Time } from "@/components/records/format/time";
import { agentTone } from "@/components/records/format/tones";
import { useSummary } from "@/components/records/live/provider";
import { editAddress, useAddress } from "@/components/ui/address";
import { Panel } from "@/components/ui/panel";
import { Pill } from "@/components/ui/pill";
import { placingOf } from "@/lib/history/replay";
import type { Message } from "@/lib/model/kinds/messages";
import { momentOf } from "@/lib/time/moment";
import { BasisTag } from "./basis";
import { Slider } from "./slider";

export const STEP_MS = 1500;

interface PlayerProps {
  session: string;
  messages: Message[];
  /** The number of the current message, from 1. */
  step: number;
}

function goTo(step: number): void {
  editAddress({ step: String(step) }, "replace");
}

/** Moves the address's `step` through a session. It waits while a record is open. */
export function Player({ session, messages, step }: PlayerProps): ReactNode {
  const agents = useSummary("agents");
  const reading = useAddress().params.has(OPEN);
  const [wanted, setWanted] = useState(false);
  const last = messages.length;
  const playing = wanted && step < last;
  const current = messages[step - 1];
  const at = current && momentOf(current);
  const placing = placingOf(messages, step - 1, useSummary("mesh").timezone);

  useEffect(() => {
    if (!playing || reading) return;
    const timer = setTimeout(goTo, STEP_MS, step + 1);
    return () => clearTimeout(timer);
  }, [playing, reading, step]);

  function stopAt(place: number): void {
    setWanted(false);
    goTo(Math.min(last, Math.max(1, place)));
  }

  return (
    <Panel
      title={session}
      tone="peach"
      className="flex-none"
      controls={<BasisTag basis="reconstructed" />}
    >
      <div className="flex flex-wrap items-center gap-1">
        <Pill
          tone="orange"
          className="w-20"
          onClick={() => {
            if (step === last) goTo(1);
            setWanted(!playing);
          }}
        >
          {playing ? "Stop" : "Play"}
        </Pill>
        <Pill tone="sand" onClick={() => stopAt(step - 1)}>
          Back
        </Pill>
        <Pill tone="sand" onClick={() => stopAt(step + 1)}>
          Next
        </Pill>
        <p className="caps ml-auto text-label font-normal text-muted tabular-nums">
          <span className="pr-3 text-ink">
            Message {step} of {last}
          </span>
          {at ? <Time at={at} form="full" /> : "undated"}
          {placing ? `, ${placing}` : null}
        </p>
      </div>
      <Slider
        aria-label="Message"
        aria-valuetext={`${step} of ${last}`}
        min={1}
        max={last}
        value={step}
        onChange={({ target }) => stopAt(target.valueAsNumber)}
      >
        <span className="absolute inset-x-0 top-6.75 h-0.5 bg-rule" />
        {messages.map(({ id, from }, place) => (
          <span
            key={id}
            data-tone={agentTone(agents, from)}
            className="absolute inset-y-4 -translate-x-1/2 bg-tone"
            style={{
              left: `${(100 * place) / Math.max(1, last - 1)}%`,
              width: `min(0.5rem, ${60 / last}%)`,
              opacity: place < step ? 1 : 0.35,
            }}
          />
        ))}
      </Slider>
    </Panel>
  );
}
