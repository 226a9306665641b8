"use client";

import { type ReactNode, useEffect } from "react";
import { create } from "zustand";
import { Confirm } from "@/components/records/controls/confirm";
import { useSummary } from "@/components/records/live/provider";
import { useCommand } from "@/components/records/live/use-command";
import { Choice } from "@/components/ui/choice";
import { fieldPropsOf, TextField } from "@/components/ui/field";
import { Panel } from "@/components/ui/panel";
import { agentNamed } from "@/lib/model/kinds/agents";
import { RequestType } from "@/lib/model/kinds/approvals";
import { ruleTitleOf } from "@/lib/model/kinds/rules";
import { DAY, HOUR, momentAfter } from "@/lib/time/moment";
import { CallsPreview, RequestsPreview } from "./rule-previews";

const SUBJECTS = [
  ["Tool calls", "calls"],
  ["Requests", "requests"],
  ["Spending", "spending"],
] as const;
type Subject = (typeof SUBJECTS)[number][1];
type Action = "ask" | "two" | "deny" | "allow";

const EFFECTS: Record<"calls" | "requests", Record<Action, string>> = {
  calls: {
    ask: "The call is held until an operator decides on it in the inbox.",
    two: "The call is held until two different operators approve it, or one denies it.",
    deny: "The call does not run, and the agent is told which rule forbids it.",
    allow: "The call runs without Claude Code's own prompt, unless a stricter rule matches too.",
  },
  requests: {
    ask: "The request is left to an operator, even if another rule would approve it.",
    two: "The request is approved only once two different operators have approved it.",
    deny: "The request is denied in your name, unless a gate waits on it.",
    allow: "The request is approved in your name, unless it is critical or holds hidden text.",
  },
};
const LIMIT_EFFECT =
  "An agent that has spent this much in a day stops at its next tool call, if it has the hook. Only calls with a known price count.";

const SPANS = [
  ["1 hour", HOUR],
  ["A day", DAY],
  ["A week", 7 * DAY],
  ["30 days", 30 * DAY],
] as const;
const TYPES = [["Any", null] as const, ...RequestType.options.map((type) => [type, type] as const)];

interface Draft {
  typed: Record<"tool" | "pattern" | "agent" | "dailyUsd" | "session" | "words", string>;
  subject: Subject;
  choice: Action;
  type: RequestType | null;
  chosenSpan: number | null;
  /** The title of the rule that was just added, until the form is changed. */
  added: string | null;
}

/** The store is outside the component, so that a draft survives following a link in the preview. */
const useDraft = create<Draft>(() => ({
  subject: "calls",
  choice: "ask",
  type: null,
  chosenSpan: null,
  added: null,
  typed: { tool: "Bash", pattern: "", agent: "", dailyUsd: "", session: "", words: "" },
}));

function edit(changes: Partial<Draft>): void {
  useDraft.setState({ added: null, ...changes });
}

export function RuleEditor(): ReactNode {
  const command = useCommand();
  const agents = useSummary("agents");
  const { subject, choice, type, chosenSpan, added, typed } = useDraft();
  // Leaving the page keeps the draft, and clears the "Added" message.
  useEffect(() => () => edit({}), []);
  const { tool, pattern, dailyUsd, session, words } = typed;
  const field = fieldPropsOf(typed, (to) => edit({ typed: to }));
  const named = agentNamed(agents, typed.agent);
  const agent = named?.id ?? typed.agent.trim();
  // A rule on requests always expires.
  const span = subject === "requests" ? (chosenSpan ?? DAY) : chosenSpan;
  const action = choice === "two" ? "ask" : choice;

  async function add(): Promise<void> {
    // An emptied form matches everything, so a second press must not send it.
    if (added !== null) return;
    const effect = { action, twoOperators: choice === "two" };
    const rule = {
      calls: { tool, pattern, ...effect },
      requests: { request: { type, session, words }, ...effect },
      spending: { tool: "*", action: "deny" as const, dailyUsd: Number(dailyUsd) },
    }[subject];
    const until = span === null ? null : momentAfter(span);
    const body = { ...rule, agent: agent || null, until };
    const sent = await command.send("POST rules", { body });
    if (sent)
      edit({
        choice: "ask",
        typed: { ...useDraft.getState().typed, pattern: "", dailyUsd: "", words: "" },
        added: ruleTitleOf(sent.answer),
      });
  }

  return (
    <Panel title="A new rule" tone="orange">
      <Confirm command={command} label="Add the rule" onConfirm={add}>
        <div className="flex flex-wrap gap-x-6 gap-y-3">
          <Choice
            label="About"
            options={SUBJECTS}
            value={subject}
            onChange={(to) => edit({ subject: to, choice: "ask" })}
          />
          {subject === "spending" ? null : (
            <Choice<Action>
              label="Action"
              options={[
                ["Ask", "ask"],
                ["Ask two", "two"],
                ["Deny", "deny"],
                [subject === "calls" ? "Allow" : "Approve", "allow"],
              ]}
              value={choice}
              onChange={(to) => edit({ choice: to })}
            />
          )}
        </div>
        <p className="text-muted">
          {subject === "spending" ? LIMIT_EFFECT : EFFECTS[subject][choice]}
        </p>
        <div className="grid grid-cols-2 gap-3">
          {subject === "calls" ? <TextField required label="Tool" {...field("tool")} /> : null}
          {subject === "requests" ? (
            <TextField label="Session" placeholder="Every session" {...field("session")} />
          ) : null}
          {subject === "spending" ? (
            <TextField
              required
              label="Dollars a day"
              type="number"
              min="0.01"
              step="0.01"
              {...field("dailyUsd")}
            />
          ) : null}
          <TextField
            label="Agent"
            placeholder="Every agent"
            suggestions={agents.map(({ id }) => id)}
            {...field("agent")}
          />
        </div>
        {agent !== "" && !named ? (
          <p role="status" className="text-warn">
            No agent has that name, so the rule will match nothing until one does.
          </p>
        ) : null}
        {subject === "calls" ? (
          <TextField
            label="Command or path"
            placeholder="Such as git push*, or empty for every call"
            {...field("pattern")}
          />
        ) : null}
        {subject === "requests" ? (
          <>
            <Choice
              label="Type"
              options={TYPES}
              value={type}
              onChange={(to) => edit({ type: to })}
            />
            <TextField
              label="Words"
              placeholder="All of them must be in its subject or body"
              {...field("words")}
            />
          </>
        ) : null}
        <Choice<number | null>
          label="For"
          options={subject === "requests" ? SPANS : [["No end", null], ...SPANS]}
          value={span}
          onChange={(to) => edit({ chosenSpan: to })}
        />
        {subject === "calls" ? <CallsPreview query={{ tool, pattern, agent }} /> : null}
        {subject === "requests" ? (
          <RequestsPreview query={{ action, agent, type: type ?? "", session, words }} />
        ) : null}
        {added === null ? null : (
          <p role="status" className="text-good wrap-anywhere">
            Added “{added}”. Change the form to add another.
          </p>
        )}
      </Confirm>
    </Panel>
  );
}
