import { expect } from "vitest";
import { BreakerBody } from "@/lib/api/commands";
import type { MeshRecord } from "@/lib/model/record";
import { verifyChain } from "@/server/journal/chain";
import { type AgentFolder, createAgent } from "@/testing/agent-folder";
import { servicesOn } from "@/testing/serving";
import { scratchFolder, watching, type Watching } from "@/testing/watching";
import { messagesSql } from "./messages";

const COMPARED = ["messages", "claims", "flags", "transport-sessions", "problems"] as const;

export interface Rig {
  agent: AgentFolder;
  live: Watching;
  /** Waits until the index equals a fresh read of the sources, and checks the journal. */
  expectWhole: () => Promise<void>;
  stop: () => void;
}

/** An agent with more rows than one run holds, watched, with an operator's command in the journal. */
export async function rig(): Promise<Rig> {
  const agent = createAgent(scratchFolder(), "heron");
  agent.exec(messagesSql(1, 300));
  const live = await watching(agent.folder);
  const { commands } = servicesOn(live.engine);
  await commands.breaker.set("ana", BreakerBody.parse({ paused: true }));
  const before = [...live.engine.journal.links()];
  expect(before).not.toEqual([]);

  const held = ({ all }: Watching): MeshRecord[][] => COMPARED.map((kind) => all(kind));
  async function expectWhole(): Promise<void> {
    const fresh = await watching(agent.folder, { timezone: live.settings.timezone });
    const expected = held(fresh);
    fresh.stop();
    await expect.poll(() => held(live), { interval: 200 }).toEqual(expected);

    const links = [...live.engine.journal.links()];
    expect(verifyChain(links).fault).toBeNull();
    expect(links.slice(0, before.length)).toEqual(before);
  }
  function stop(): void {
    commands.stop();
    live.stop();
  }
  return { agent, live, expectWhole, stop };
}
