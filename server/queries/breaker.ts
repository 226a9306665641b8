import type { BreakerState } from "@/lib/commands";
import { select } from "@/server/index/select";
import { hostsOf } from "./hosts";
import type { Reader } from "./reader";

export function breakerState(reader: Reader, agent: string | null): BreakerState {
  const pauses = select(reader, "pauses", "ORDER BY agent");
  const pause =
    pauses.find((each) => each.agent === agent) ?? pauses.find((each) => each.agent === null);
  const effect =
    "A change takes effect at each agent's next cycle. Work under way goes on until then.";
  const hosts = hostsOf(reader, agent);
  return { paused: pause !== undefined, agent, until: pause?.until ?? null, pauses, hosts, effect };
}
