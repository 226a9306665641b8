"use client";

import { type ReactNode, useState } from "react";
import { AgentName } from "@/components/records/format/tags";
import { Text } from "@/components/records/format/text";
import { addsOrRemoves } from "@/components/records/live/changes-kind";
import { NotLoaded } from "@/components/records/live/not-loaded";
import { useSeesAllTiers, useSummary } from "@/components/records/live/provider";
import { type Command, useCommand } from "@/components/records/live/use-command";
import { useResource } from "@/components/records/live/use-resource";
import { TextField } from "@/components/ui/field";
import { Failure } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { Pill } from "@/components/ui/pill";
import { singleClick } from "@/components/ui/single-click";
import type { NamingBody } from "@/lib/api/commands";
import type { Agent } from "@/lib/model/kinds/agents";

function useNaming(): {
  command: Command;
  button: (label: string, id: string, body: NamingBody) => ReactNode;
  version: number;
} {
  const command = useCommand();
  const [version, setVersion] = useState(0);
  const button = (label: string, id: string, body: NamingBody): ReactNode =>
    command.barred ? null : (
      <Pill
        key={label}
        tone={body.action === "merge" ? "sand" : "slate"}
        onClick={singleClick(
          () =>
            void command
              .send("POST agents/{id}/naming", { id, body })
              .then(() => setVersion((last) => last + 1)),
        )}
      >
        <Text text={label} />
      </Pill>
    );
  return { command, button, version };
}

/** The names that may be one agent, with the evidence. It is absent while there are none. */
export function MergeSuggestions(): ReactNode {
  const { command, button, version } = useNaming();
  const mayRead = useSeesAllTiers();
  const { data, problem } = useResource(
    "GET merge-suggestions",
    mayRead ? { version } : null,
    addsOrRemoves("agents"),
  );
  if (!problem && !data?.items.length) return null;
  return (
    <Panel
      title="One agent?"
      tone="peach"
      note="A merge changes only how names are shown, and a split takes it back."
    >
      <NotLoaded problem={problem} answer={data} />
      {command.refusal ? <Failure title="Not done">{command.refusal}</Failure> : null}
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
          <p className="text-muted">
            <Text text={evidence.join(" ")} />
          </p>
          {against.length > 0 ? <p className="text-warn">But: {against.join(" ")}</p> : null}
          <div className="flex flex-wrap gap-1">
            {button(`Merge as ${into}`, agent, { action: "merge", other: into })}
            {button("Keep apart", agent, { action: "keep-apart", other: into })}
          </div>
        </div>
      ))}
    </Panel>
  );
}

/** Merges an agent into another, splits off one of its names, or retires it. */
export function NamesPanel({
  agent: { id, aliases, retired, watched },
}: {
  agent: Agent;
}): ReactNode {
  const { command, button } = useNaming();
  const others = useSummary("agents").filter((each) => each.id !== id);
  const [typed, setTyped] = useState("");
  const into = others.find((each) => each.id === typed.trim());
  if (command.barred) return null;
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
        {into ? button(`Merge as ${into.id}`, id, { action: "merge", other: into.id }) : null}
        {aliases.map((other) => button(`Split off ${other}`, id, { action: "split", other }))}
        {button(retired ? "Restore" : "Retire", id, { action: retired ? "restore" : "retire" })}
      </div>
      {command.refusal ? <Failure title="Not done">{command.refusal}</Failure> : null}
    </Panel>
  );
}
