"use client";

import type { ReactNode } from "react";
import { RecordList } from "@/components/records/list/record-list";
import { useRecords } from "@/components/records/list/use-list";
import { CommandPill } from "@/components/records/live/command-pill";
import { useLive, useSeesAllTiers, useSummary } from "@/components/records/live/provider";
import { useCommand } from "@/components/records/live/use-command";
import { Anchor } from "@/components/ui/anchor";
import { Aside, SplitScreen, Stack } from "@/components/ui/layout";
import { Failure, Notice } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { ruleTitleOf } from "@/lib/model/kinds/rules";
import { STARTER_RULES } from "@/lib/rules/model";
import { counted } from "@/lib/text/words";
import { RuleEditor } from "./rule-editor";

function StarterRules(): ReactNode {
  const command = useCommand();
  const now = useLive((state) => state.now);
  const seesAllTiers = useSeesAllTiers();
  const { records: rules } = useRecords("rules", "removed=false");
  const offered = STARTER_RULES.filter(
    (starter) =>
      !rules?.some(
        ({ action, tool, pattern, agent, until }) =>
          (action === starter.action || action === "deny") &&
          tool === starter.tool &&
          pattern === starter.pattern &&
          agent === null &&
          (until === null || Date.parse(until) > now),
      ),
  );
  // Rules are private, so other readers would be offered those that are already in force.
  if (!seesAllTiers || !rules || offered.length === 0) return null;
  return (
    <Panel title="To start with" tone="lilac">
      {command.refusal ? <Failure title="Not added">{command.refusal}</Failure> : null}
      <ul className="flex flex-col gap-2">
        {offered.map(({ why, ...rule }) => {
          const title = ruleTitleOf(rule);
          return (
            <li key={title} className="flex items-center justify-between gap-3">
              <p className="min-w-0 wrap-anywhere">
                {title} <span className="block text-muted">{why}</span>
              </p>
              <CommandPill
                command={command}
                tone="sand"
                aria-label={`Add: ${title}`}
                onPress={() => command.send("POST rules", { body: rule })}
              >
                Add
              </CommandPill>
            </li>
          );
        })}
      </ul>
    </Panel>
  );
}

function Enforcement(): ReactNode {
  const agents = useSummary("agents");
  const enforced = agents.filter(({ enforcement }) => enforcement !== null).map(({ id }) => id);
  // Which agents have the hook is private, so other readers would always be told of none.
  if (!useSeesAllTiers()) return null;
  return (
    <Notice
      title={`${counted(enforced.length, "agent")} with the hook`}
      tone={enforced.length > 0 ? "good" : "warn"}
    >
      {enforced.length > 0 ? `Rules bind ${enforced.join(", ")}. ` : null}A rule on tool calls binds
      only an agent with the hook.{" "}
      <Anchor href="/settings/connect" className="underline">
        Connect
      </Anchor>{" "}
      shows how to install it.
    </Notice>
  );
}

export function RulesView(): ReactNode {
  return (
    <SplitScreen className="lg:grid-cols-2">
      <Stack>
        <Enforcement />
        <RecordList
          primary
          flows
          list="rules"
          title="Rules"
          tone="blue"
          base={{ removed: "false" }}
          explained
          className="min-h-0 flex-1"
        />
      </Stack>
      <Aside>
        <RuleEditor />
        <StarterRules />
      </Aside>
    </SplitScreen>
  );
}
