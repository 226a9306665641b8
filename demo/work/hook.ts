import { once } from "node:events";
import { appendFileSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { AgentId } from "@/demo/story/agents";
import { CheckAnswer } from "@/lib/api/hook";
import { HOOK_FOLDER, seenLogOf } from "@/lib/rules/hook-files";

/** Stands in for the agents' hooks. It asks the parent process what a real hook asks over HTTP. */
export interface DemoHook {
  /** Only one check may be under way at a time. */
  check: (agent: AgentId, session: string | null) => Promise<CheckAnswer>;
  /** Notes that the hook saw a call, so that the agent's card does not warn of it. */
  log: (agent: AgentId, session: string, callId: string) => void;
}

export function demoHook(meshDir: string): DemoHook {
  const installedAt = new Date().toISOString();
  return {
    async check(agent, session) {
      process.send?.({ agent, body: { session, installedAt } });
      return CheckAnswer.parse((await once(process, "message"))[0]);
    },
    log(agent, session, callId) {
      const file = join(meshDir, agent, HOOK_FOLDER, seenLogOf(session));
      mkdirSync(dirname(file), { recursive: true });
      appendFileSync(file, `${callId}\n`);
    },
  };
}
