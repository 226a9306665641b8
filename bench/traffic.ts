import { type Random, seededRandom } from "@/demo/random";
import { DAY } from "@/lib/time/moment";
import { prose, wordOf } from "./prose";

export const AGENTS = 100;
/** The daily rate is fixed, so a larger mesh has a longer past. */
const MESSAGES_A_DAY = 1000;

const TYPES = ["response", "request", "ack", "notification", "review", "status-report", "proposal"];
const PEERS = [1, 2, 3, 7, 20, 50];
const SETLS = [0, 0.02, 0.03, 0.04, 0.05, 0.06, 0.08, 0.1, 0.15, null];
const CONFIDENCES = [0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.92, 0.95, 0.99, 1];

export function agentNamed(place: number): string {
  return `agent-${String(place % AGENTS).padStart(3, "0")}`;
}

export function decisionKey(agent: number, place: number): string {
  return `${wordOf(6000 + agent)}-${wordOf(7000 + place)}`;
}

export interface MeshShape {
  messages: number;
  /** Where the messages are: in rows of the agents' databases, or in files. */
  kept: "rows" | "files";
}

export function nameOf({ messages, kept }: MeshShape): string {
  return `${messages.toLocaleString("en")} ${kept}`;
}

export interface Sent {
  session: string;
  filename: string;
  turn: number;
  type: string;
  from: string;
  to: string;
  at: string;
  subject: string;
  setl: number | null;
  urgency: string;
  processed: boolean;
  claims: { text: string; confidence: number; basis: string; verified: boolean }[];
  flags: string[];
}

/** A random count with this mean, from a geometric distribution. */
function geometricCount(random: Random, mean: number): number {
  let count = 0;
  while (random.chance(mean / (mean + 1))) count++;
  return count;
}

/**
 * One agent's messages, oldest first, in the proportions of the public mesh that Compositor was
 * developed on: 5.8 messages a session, and for each message 1.58 claims and 1.87 flags.
 */
export function* messagesOf(agent: number, meshTotal: number, end: number): Generator<Sent> {
  const random = seededRandom(7919 * (agent + 1));
  const total = meshTotal / AGENTS;
  const gap = (DAY * AGENTS) / MESSAGES_A_DAY;
  const from = agentNamed(agent);
  let session = "";
  let peer = "";
  let turn = 0;
  let turns = 0;

  for (let n = 0; n < total; n++) {
    if (turn === turns) {
      session = `${wordOf(random.int(100, 5000))}-${wordOf(random.int(100, 5000))}-${agent}-${n}`;
      peer = agentNamed(agent + random.pick(PEERS));
      turn = 0;
      turns = 1 + geometricCount(random, 4.8);
    }
    // A tenth of all messages are in one session that never ends.
    const inEndlessSession = random.chance(0.1);
    yield {
      session: inEndlessSession ? "local-coordination" : session,
      filename: `from-${from}-${String(n).padStart(5, "0")}.json`,
      turn: inEndlessSession ? n : ++turn,
      type: TYPES[Math.min(geometricCount(random, 2), TYPES.length - 1)] ?? "",
      from,
      to: peer,
      at: new Date(end - (total - n - random.decimal(0, 0.99, 6)) * gap).toISOString(),
      subject: prose(random, 50),
      setl: random.pick(SETLS),
      urgency: random.pick(["normal", "normal", "normal", "low", "high"]),
      processed: random.chance(0.915),
      claims: Array.from({ length: geometricCount(random, 1.58) }, () => ({
        text: prose(random, 122),
        confidence: random.pick(CONFIDENCES),
        basis: prose(random, 93),
        verified: random.chance(0.045),
      })),
      flags: Array.from({ length: geometricCount(random, 1.87) }, () => prose(random, 157)),
    };
  }
}
