"use client";

import { type ReactNode, useState } from "react";
import { AgentName } from "@/components/records/format/tags";
import { CommandPill } from "@/components/records/live/command-pill";
import { NotLoaded } from "@/components/records/live/not-loaded";
import { useSeesAllTiers, useSummary } from "@/components/records/live/provider";
import { type Command, useCommand } from "@/components/records/live/use-command";
import { addsOrRemoves, useResource } from "@/components/records/live/use-resource";
import { TextField } from "@/components/ui/field";
import { Failure } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import type { NamingBody } from "@/lib/api/commands";
import { type Agent, agentNamed } from "@/lib/model/kinds/agents";

/** A change of names is answered once the records are indexed again, which can take seconds. */
function Progress({ command: { busy, refusal } }: { command: Command }): ReactNode {
  if (busy) return <p role="status">Changing the names…</p>;
  return refusal ? <Failure title="Not done">{refusal}</Failure> : null;
}

/** The names that may be one agent, with the evidence. It is absent while there are none. */
export function MergeSuggestions(): ReactNode {
  const command = useCommand();
  const [version, setVersion] = useState(0);
  const mayRead = useSeesAllTiers();
  const { data, problem } = useResource(
    "GET merge-suggestions",
    mayRead ? { version } : null,
    addsOrRemoves("agents"),
  );
  if (!problem && !data?.items.length) return null;

  async function decide(id: string, body: NamingBody): Promise<void> {
    await command.send("POST agents/{id}/naming", { id, body });
    setVersion((last) => last + 1);
  }

  return (
    <Panel
      title="One agent?"
      tone="peach"
      note="A merge changes only how names are shown, and a split takes it back."
    >
      <NotLoaded problem={problem} answer={data} />
      <Progress command={command} />
      {data?.items.map(({ agent, into, evidence, against }) => (
        <div
          key={`${agent} ${into}`}
          role="group"
          aria-label={`${agent} and ${into}`}
          className="flex flex-col gap-1"
        >
          <p className="caps text-label">
            <AgentName name={agent} /> and <AgentName name={into} />
          </p>
          <p className="text-muted">{evidence.join(" ")}</p>
          {against.length > 0 ? (
            <p className="text-warn">Against a merge: {against.join(" ")}</p>
          ) : null}
          <div className="flex flex-wrap gap-1">
            <CommandPill
              command={command}
              tone="sand"
              onPress={() => decide(agent, { action: "merge", other: into })}
            >
              Merge as {into}
            </CommandPill>
            <CommandPill
              command={command}
              tone="slate"
              onPress={() => decide(agent, { action: "keep-apart", other: into })}
            >
              Keep apart
            </CommandPill>
          </div>
        </div>
      ))}
    </Panel>
  );
}

/** Merges an agent into another, splits off one of its names, or retires it. */
export function NamesPanel({ agent }: { agent: Agent }): ReactNode {
  const { id, aliases, retired, watched } = agent;
  const command = useCommand();
  const others = useSummary("agents").filter((each) => each.id !== id);
  const [typed, setTyped] = useState("");
  const into = agentNamed(others, typed);
  if (command.whyNotAllowed) return null;
  const actions: [label: string, body: NamingBody][] = [];
  if (into) actions.push([`Merge as ${into.id}`, { action: "merge", other: into.id }]);
  for (const other of aliases) actions.push([`Split off ${other}`, { action: "split", other }]);
  actions.push(retired ? ["Restore", { action: "restore" }] : ["Retire", { action: "retire" }]);

  return (
    <Panel
      title="Names"
      tone="peach"
      note={
        retired
          ? "It is retired. It keeps its records, and comes back when it next reports or works."
          : null
      }
    >
      <TextField
        label="The same agent as"
        suggestions={others.map((each) => each.id)}
        value={typed}
        onChange={setTyped}
      />
      {watched && into?.watched ? (
        <p className="text-warn">
          Both have a folder. Merged, they show one budget, and each command goes to both.
        </p>
      ) : null}
      <div className="flex flex-wrap gap-1">
        {actions.map(([label, body]) => (
          <CommandPill
            key={label}
            command={command}
            tone={body.action === "merge" ? "sand" : "slate"}
            onPress={() => command.send("POST agents/{id}/naming", { id, body })}
          >
            {label}
          </CommandPill>
        ))}
      </div>
      <Progress command={command} />
    </Panel>
  );
}
