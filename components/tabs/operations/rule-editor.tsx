"use client";

import { type ComponentProps, type ReactNode, useId, useState } from "react";
import { Confirm } from "@/components/records/controls/confirm";
import { runHref } from "@/components/records/format/hrefs";
import { Text } from "@/components/records/format/text";
import { NotLoaded } from "@/components/records/live/not-loaded";
import { useCaller, useSummary } from "@/components/records/live/provider";
import { useCommand } from "@/components/records/live/use-command";
import { useResource } from "@/components/records/live/use-resource";
import { Anchor } from "@/components/ui/anchor";
import { Choice, TextField } from "@/components/ui/field";
import { Panel } from "@/components/ui/panel";
import { hasRole } from "@/lib/api/access";
import { counted, formatNumber } from "@/lib/text/words";
import { DAY, HOUR } from "@/lib/time/moment";

const ACTIONS = [
  ["Ask", "ask"],
  ["Deny", "deny"],
  ["Allow", "allow"],
  ["Daily limit", "limit"],
] as const;
const SPANS = [
  ["No end", null],
  ["1 hour", HOUR],
  ["A day", DAY],
  ["A week", 7 * DAY],
] as const;

const EFFECTS = {
  ask: "The call is held until an operator decides on it in the inbox.",
  deny: "The call does not run, and the agent is told which rule forbids it.",
  allow: "The call runs without Claude Code's own prompt, unless a stricter rule matches too.",
  limit:
    "An agent that has spent this much in a day stops at its next tool call. Only calls with a known price count.",
};

function Preview({ query }: { query: Record<"tool" | "pattern" | "agent", string> }): ReactNode {
  const allowed = hasRole(useCaller(), "researcher");
  const { data, problem } = useResource("GET rules/preview", allowed ? { query } : null);
  if (!allowed) return null;
  if (!data) return <NotLoaded problem={problem} />;
  if (data.examined === 0)
    return <p className="text-muted">No transcript has a tool call to try it on.</p>;
  return (
    <section aria-label="Past calls" className="flex flex-col gap-1">
      <p aria-live="polite">
        It would have caught {formatNumber(data.total)} of the last{" "}
        {counted(data.examined, "tool call")}.
      </p>
      <ul className="text-muted">
        {data.items.slice(0, 5).map(({ runId, callId, agent, target }) => (
          <li key={runId + callId}>
            <Anchor
              href={runHref(runId, callId)}
              className="block truncate py-0.5 font-mono hover:underline touch:py-3"
            >
              <Text text={`${agent ?? "unknown"}: ${target}`} />
            </Anchor>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function RuleEditor(): ReactNode {
  const command = useCommand();
  const agents = useSummary("agents");
  const [action, setAction] = useState<(typeof ACTIONS)[number][1]>("ask");
  const [span, setSpan] = useState<number | null>(null);
  const [typed, setTyped] = useState({ tool: "Bash", pattern: "", agent: "", dailyUsd: "" });
  const { tool, pattern, agent, dailyUsd } = typed;
  const names = useId();
  const field = (name: keyof typeof typed): ComponentProps<"input"> => ({
    value: typed[name],
    onChange: (event) => setTyped({ ...typed, [name]: event.target.value }),
  });

  async function add(): Promise<void> {
    const scope = {
      agent: agent.trim() || null,
      until: span === null ? null : new Date(Date.now() + span).toISOString(),
    };
    const rule =
      action === "limit"
        ? { tool: "*", action: "deny" as const, dailyUsd: Number(dailyUsd) }
        : { tool, pattern, action };
    if (await command.send("POST rules", { body: { ...rule, ...scope } }))
      setTyped({ ...typed, pattern: "", dailyUsd: "" });
  }

  return (
    <Panel title="A new rule" tone="orange">
      <Confirm command={command} label="Add the rule" onConfirm={add}>
        <Choice label="Action" options={ACTIONS} value={action} onChange={setAction} />
        <p className="text-muted">{EFFECTS[action]}</p>
        <div className="grid grid-cols-2 gap-3">
          {action === "limit" ? (
            <TextField
              required
              label="Dollars a day"
              type="number"
              min="0.01"
              step="0.01"
              {...field("dailyUsd")}
            />
          ) : (
            <TextField required label="Tool" {...field("tool")} />
          )}
          <TextField label="Agent" placeholder="Every agent" list={names} {...field("agent")} />
        </div>
        <datalist id={names}>
          {agents.map(({ id }) => (
            <option key={id} value={id} />
          ))}
        </datalist>
        {action === "limit" ? null : (
          <TextField
            label="Command or path"
            placeholder="Every call, or such as git push*"
            {...field("pattern")}
          />
        )}
        <Choice label="For" options={SPANS} value={span} onChange={setSpan} />
        {action === "limit" ? null : <Preview query={{ tool, pattern, agent }} />}
      </Confirm>
    </Panel>
  );
}
