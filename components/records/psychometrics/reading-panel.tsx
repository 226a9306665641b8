import type { ReactNode } from "react";
import { Time } from "@/components/records/format/time";
import { Notice } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { Segment } from "@/components/ui/segment";
import type { Tone } from "@/components/ui/tone";
import {
  type Block,
  type Construct,
  CONSTRUCTS,
  headlineOf,
  type Reading,
} from "@/lib/model/constructs";
import type { Psychometrics, TrailPoint } from "@/lib/model/kinds/psychometrics";
import { formatNumber, inWords, valueInWords } from "@/lib/text/words";
import { AffectPlane, BigFive, AutomationLevels, YerkesDodson } from "./drawings";
import { Gauges } from "./gauges";

const lower = (name: string): string => inWords(name).toLowerCase();

const FORMS: Record<
  Construct,
  { tone: Tone; draw: (values: Block, trail: TrailPoint[]) => ReactNode }
> = {
  supervisory_control: { tone: "blue", draw: (values) => <AutomationLevels values={values} /> },
  emotional_state: {
    tone: "rose",
    draw: (values, trail) => (
      <>
        <AffectPlane values={values} trail={trail} />
        <p className="tabular-nums">
          Valence {valueInWords(values.hedonic_valence ?? null)}, activation{" "}
          {valueInWords(values.activation ?? null)}, control{" "}
          {valueInWords(values.perceived_control ?? null)}.
        </p>
      </>
    ),
  },
  workload: { tone: "orange", draw: (values) => <Gauges values={values} top={100} /> },
  resource_model: { tone: "sand", draw: (values) => <Gauges values={values} /> },
  working_memory: { tone: "lilac", draw: (values) => <YerkesDodson values={values} /> },
  engagement: { tone: "peach", draw: (values) => <Gauges values={values} /> },
  flow: {
    tone: "blue",
    draw: ({ score = null, in_flow: inFlow = null }) => (
      <>
        <Gauges values={{ score }} />
        <p>In flow, which takes four of five conditions: {valueInWords(inFlow)}.</p>
      </>
    ),
  },
  personality: { tone: "lilac", draw: (values) => <BigFive values={values} /> },
};

function Line({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <p className="text-muted">
      <span className="caps mr-2 tracking-wider text-tone">{label}</span>
      {children}
    </p>
  );
}

function movesInWords({ moved }: Reading): string {
  return moved
    .toSorted((a, b) => Math.abs(b.by ?? 0) - Math.abs(a.by ?? 0))
    .map(({ input, field, by }) => {
      const change = by === null ? "" : ` ${by > 0 ? "+" : "−"}${formatNumber(Math.abs(by))}`;
      return `${lower(input)} (${lower(field).split(" ").at(-1) ?? ""}${change})`;
    })
    .join(", ");
}

/** One construct, drawn, with where it came from and what it does not claim. */
export function ReadingPanel({
  name,
  profile,
  trail,
}: {
  name: Construct;
  profile: Psychometrics;
  trail: TrailPoint[];
}): ReactNode {
  const reading = profile.readings[name];
  const { basis, at, values, moved, missing } = reading;
  const { title, model, disclaimer } = CONSTRUCTS[name];
  const { tone, draw } = FORMS[name];
  const headline = headlineOf(name, reading);
  const known = Object.entries(values).filter(([, value]) => value !== null);
  return (
    <Panel
      title={title}
      tone={tone}
      controls={
        <Segment tone={headline === null ? "slate" : tone}>{headline ?? "no data"}</Segment>
      }
    >
      {basis === null ? (
        <Notice title="No data">
          {name === "personality"
            ? "Its card has no personality.big_five."
            : "The agent does not report this, and an input that is needed to compute it is missing."}
        </Notice>
      ) : (
        draw(values, trail)
      )}
      <div className="flex flex-col gap-1">
        {basis === null ? null : (
          <Line label={basis}>
            {at ? (
              <>
                As of <Time at={at} form="relative" />
              </>
            ) : (
              "Undated"
            )}
            . Model: {model}.
          </Line>
        )}
        {basis === null && known.length > 0 ? (
          <Line label="Known in part">
            {known.map(([field, value]) => `${lower(field)} ${valueInWords(value)}`).join(", ")}.
          </Line>
        ) : null}
        {basis === "computed" && moved.length > 0 ? (
          <Line label="Moved by">{movesInWords(reading)}.</Line>
        ) : null}
        {basis === "reported" && name !== "personality" ? (
          <Line label="Inputs">A report does not name them.</Line>
        ) : null}
        {missing.length > 0 ? <Line label="Missing">{missing.map(lower).join(", ")}.</Line> : null}
        <Line label="Not claimed">{disclaimer}</Line>
      </div>
    </Panel>
  );
}
