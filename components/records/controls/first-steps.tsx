"use client";

import { type ReactNode, useSyncExternalStore } from "react";
import { useTotal } from "@/components/records/list/use-list";
import { useCaller, useSeesAllTiers, useSummary } from "@/components/records/live/provider";
import { Anchor } from "@/components/ui/anchor";
import { Panel } from "@/components/ui/panel";
import { Segment } from "@/components/ui/segment";
import { ShellCommands } from "@/components/ui/shell-commands";
import { HELD_CALLS, RECORDED_RUNS, WATCHED_FOLDERS } from "@/lib/diagnostics/first-steps";

interface StepProps {
  title: string;
  isDone: boolean;
  children: ReactNode;
}

function Step({ title, isDone, children }: StepProps): ReactNode {
  // The evidence for a step can be private, so other readers cannot be told that there is none.
  const unseen = useSeesAllTiers() ? "Not yet" : "Private";
  return (
    <li aria-label={title} className="flex flex-col gap-1.5">
      <div className="flex items-center gap-3">
        <Segment tone={isDone ? "good" : "slate"} className="h-6 w-20 justify-end rounded-l-full">
          {isDone ? "Seen" : unseen}
        </Segment>
        <h3 className="caps text-label text-sand">{title}</h3>
      </div>
      {children}
    </li>
  );
}

/** The steps that set up a governed agent. Each is marked as done once its effect is seen. */
export function FirstSteps(): ReactNode {
  const agents = useSummary("agents");
  // The server does not know the page's origin, so it renders a placeholder.
  const origin = useSyncExternalStore(
    () => () => undefined,
    () => location.origin,
    () => "URL",
  );
  const folders = useTotal("sources", WATCHED_FOLDERS);
  const runs = useTotal("runs", RECORDED_RUNS);
  const held = useTotal("approvals", HELD_CALLS);
  const watched = agents.find((agent) => agent.watched);
  const name = watched && /^[\w.-]+$/.test(watched.id) ? watched.id : "NAME";
  const { replica } = useCaller();
  const watch = replica ? "compositor collect FOLDER --nats NATS_URL" : "compositor FOLDER";
  const addKey = `compositor keys add ${name} --role reporter`;
  const install = `compositor hook install FOLDER --url ${origin} --key`;
  return (
    <Panel
      title="Govern an agent"
      tone="orange"
      note="FOLDER is the folder in which the agent runs. Each step is marked as soon as Compositor sees it."
    >
      <ol className="flex max-w-3xl flex-col gap-4">
        <Step title="Watch its folder" isDone={Boolean(folders)}>
          <p>
            Start {replica ? "a collector" : "Compositor"} on a folder that has a state.db or
            transport files. It writes there only on your command.
            {replica ? " NATS_URL is the address of the cluster's NATS server." : null}
          </p>
          {replica ? null : (
            <p>
              For a plain Claude Code project, skip this step and leave FOLDER out of the next. Its
              runs get their agent from its hook.
            </p>
          )}
          <ShellCommands lines={[watch]} />
        </Step>
        <Step title="Follow its transcripts" isDone={Boolean(runs)}>
          <p>They give each run a timeline, and a cost in dollars.</p>
          <ShellCommands lines={[`${watch} --transcripts ~/.claude/projects`]} />
        </Step>
        <Step title="Install its hook" isDone={agents.some(({ enforcement }) => enforcement)}>
          <p>
            The agent then asks Compositor before each tool call.{" "}
            {replica
              ? "Run the first command on a replica's machine, with its data directory and cluster secret. It prints the KEY for the second, which you run on the agent's machine."
              : "If you gave a data directory, give it to the first command too."}
          </p>
          <ShellCommands
            lines={
              replica
                ? [`${addKey} --nats NATS_URL`, `${install} KEY`]
                : [`KEY=$(${addKey})`, `${install} "$KEY"`]
            }
          />
        </Step>
        <Step title="Hold a first call" isDone={Boolean(held)}>
          <p>
            In{" "}
            <Anchor href="/operations/rules" className="underline">
              Rules
            </Anchor>
            , add “Ask before Bash: git push*”. Run this in the folder, and decide the call in the
            inbox.
          </p>
          <ShellCommands lines={['claude -p "Run git push --dry-run"']} />
        </Step>
      </ol>
    </Panel>
  );
}
