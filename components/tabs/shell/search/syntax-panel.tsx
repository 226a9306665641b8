import type { ReactNode } from "react";
import { Panel } from "@/components/ui/panel";

const FORMS = [
  ["calib", "Words that begin so"],
  ['"state layer"', "Exactly these words, in a row"],
  ["from:NAME", "Messages from an agent, or human"],
  ["to:NAME", "Messages to one"],
  ["agent:NAME", "Any record of an agent"],
  ["kind:claim", "One kind of record"],
  ["session:NAME", "Within a session"],
  ["after:2026-03-01", "From that day on, in UTC"],
  ["before:7d", "Older than 7 days; also h and w"],
];

export function SyntaxPanel(): ReactNode {
  return (
    <Panel title="Syntax" tone="lilac" note="Every word must match. Case and accents do not count.">
      <dl className="grid grid-cols-[auto_1fr] gap-x-4 gap-y-1">
        {FORMS.map(([form, meaning]) => (
          <div key={form} className="contents">
            <dt className="font-medium whitespace-nowrap text-sand">{form}</dt>
            <dd className="text-muted">{meaning}</dd>
          </div>
        ))}
      </dl>
    </Panel>
  );
}
