import type { ReactNode } from "react";
import { Markdown } from "@/components/records/format/markdown";
import { Time } from "@/components/records/format/time";
import { Notice } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import type { Tone } from "@/components/ui/tone";
import { IMPASSES } from "@/lib/companions/caii";
import { allowsProceeding, Stage, type Step, type Task } from "@/lib/model/kinds/tasks";
import { inWords } from "@/lib/text/words";

function stateOf(step: Step | undefined): [words: string, tone: Tone] {
  if (!step) return ["no file", "slate"];
  if (step.impasse) return ["impasse", "rose"];
  if (step.outcome && !allowsProceeding(step.outcome)) return [inWords(step.outcome), "warn"];
  if (step.missing.length > 0) return ["incomplete", "warn"];
  return step.outcome ? [inWords(step.outcome), "good"] : ["written", "lilac"];
}

/** The seven cognitive agents in order, each with the state of its step in this task. */
export function StageStrip({ task }: { task: Task }): ReactNode {
  return (
    <span className="flex flex-wrap gap-1">
      {Stage.options.map((stage) => {
        const step = task.steps.findLast((each) => each.stage === stage);
        const [words, tone] = stateOf(step);
        return (
          <span
            key={stage}
            data-tone={tone}
            className={`caps min-w-20 px-2 leading-5 ${step ? "bg-tone text-black" : "bg-well text-slate"}`}
          >
            {stage}
            <span className="block font-normal">{words}</span>
          </span>
        );
      })}
    </span>
  );
}

const QUADRANTS = [
  ["open", "Known to both"],
  ["blind", "Known only to others"],
  ["hidden", "Known only to the agent"],
  ["unknown", "Known to neither"],
] as const;

function Johari({ johari }: Pick<Step, "johari">): ReactNode {
  return (
    <dl aria-label="Johari window" className="grid grid-cols-2 gap-1">
      {QUADRANTS.map(([name, meaning]) => (
        <div key={name} className="min-w-0 bg-well p-3">
          <dt className="text-muted">
            <span className="caps mr-2 text-label text-tone">{name}</span>
            {meaning}
          </dt>
          <dd>
            {johari[name] === null ? (
              <span className="text-slate">not stated</span>
            ) : (
              <Markdown text={johari[name]} />
            )}
          </dd>
        </div>
      ))}
    </dl>
  );
}

function StepPanel({ step }: { step: Step }): ReactNode {
  const { stage, transition, at, overview, directives, missing, questions, outcome, impasse } =
    step;
  return (
    <Panel title={transition ? `Report: ${inWords(transition)}` : stage} tone={stateOf(step)[1]}>
      <p className="text-muted">
        Written <Time at={at} form="relative" />. Outcome: {outcome ?? "not stated"}.
      </p>
      {impasse === null ? null : (
        <Notice title={`Impasse: ${impasse}`} tone="rose">
          {IMPASSES[impasse].means} Remedy: {IMPASSES[impasse].remedy}
        </Notice>
      )}
      {questions.length === 0 ? null : (
        <Notice title="It asks the user" tone="warn">
          <ul className="list-disc pl-5">
            {questions.map((question, place) => (
              <li key={place}>{question}</li>
            ))}
          </ul>
        </Notice>
      )}
      {missing.length === 0 ? null : (
        <Notice title="Missing sections" tone="warn">
          {missing.join("; ")}
        </Notice>
      )}
      {overview === null ? null : <Markdown text={overview} />}
      <Johari johari={step.johari} />
      {directives === null ? null : (
        <div>
          <p className="caps text-label text-tone">For the next agent</p>
          <Markdown text={directives} />
        </div>
      )}
    </Panel>
  );
}

export function TaskSteps({ task }: { task: Task }): ReactNode {
  return (
    <>
      <StageStrip task={task} />
      {task.steps.map((step, place) => (
        <StepPanel key={place} step={step} />
      ))}
    </>
  );
}
