import type { Closing } from "./closing";
import { outcomeElsewhere } from "./outcome";
import type { Request } from "./requests";
import type { HaltHistory, SessionSituation } from "./situation";
import { isSameList } from "./tracking";

/** A request, with the answer to it and with what ended it without one. */
export interface JudgedRequest extends Request {
  answer: Closing | null;
  lapse: Closing | null;
}

/** Repeats of a request that are one item in the inbox, and what closed them. */
export interface RepeatedRequest {
  lead: JudgedRequest;
  /** The lead and its repeats. */
  requests: JudgedRequest[];
  closing: Closing | null;
}

export interface RepeatedRequests {
  requests: readonly JudgedRequest[];
  /** For halts, that of their agent. */
  history: HaltHistory | null;
  episodes: RepeatedRequest[];
}

/** Divides requests that repeat one another, oldest first. Episodes that are as before are the same objects. */
export function repeatedRequestsOf(
  requests: readonly JudgedRequest[],
  situation: SessionSituation,
  before: RepeatedRequests | undefined,
): RepeatedRequests {
  const [first] = requests;
  const history = first?.type === "halt" ? situation.haltOf(first.agent ?? "") : null;
  const stands = before?.history === history && onlyOpenOnesFollow(before.requests, requests);
  const episodes = stands ? before.episodes.slice(0, -1) : [];
  const earlier = new Map(before?.episodes.slice(episodes.length).map((each) => [each.lead, each]));
  const rest = requests.slice(episodes.reduce((sum, each) => sum + each.requests.length, 0));
  for (let lead = rest[0]; lead; lead = rest[0]) {
    const lapse = history ? endOfHalts(lead, rest, history, situation) : lead.lapse;
    const { closing, length } = extentOf(lead, rest, lapse);
    const episode = { lead, requests: rest.splice(0, length), closing };
    const old = earlier.get(lead);
    const isSame =
      old &&
      isSameList(old.requests, episode.requests) &&
      JSON.stringify(old.closing) === JSON.stringify(closing);
    episodes.push(isSame ? old : episode);
  }
  return { requests: [...requests], history, episodes };
}

/** Such requests can join the last episode, and change no other. */
function onlyOpenOnesFollow(
  before: readonly JudgedRequest[],
  now: readonly JudgedRequest[],
): boolean {
  return (
    Boolean(before.at(-1)?.at) &&
    before.every((request, place) => request === now[place]) &&
    now.slice(before.length).every(({ answer, lapse }) => !answer && !lapse)
  );
}

/** How many of the repeats, from the lead on, belong together, and what closed them. */
function extentOf(
  lead: JudgedRequest,
  all: JudgedRequest[],
  lapse: Closing | null,
): { closing: Closing | null; length: number } {
  // Halts after a restart are a new request, and an answer to that one does not reach back.
  const end = lead.type === "halt" ? lapse?.through : null;
  const beyond = end ? all.findIndex(({ at }) => at !== null && at > end) : -1;
  const repeats = beyond === -1 ? all : all.slice(0, beyond);
  const answered = repeats.findIndex(({ answer }) => answer);
  const closing = (repeats[answered] ?? lead).answer ?? lapse;
  if (!closing) return { closing, length: repeats.length };
  const { status, through, outcome } = closing;
  const last = repeats.findLastIndex((each) => {
    // An expiry is one repeat's own. Those that have expired too go with it.
    if (status === "expired") return each.lapse;
    return through === null
      ? outcome.by !== null && each.answer?.outcome.at === outcome.at
      : each.at !== null && each.at <= through;
  });
  return { closing, length: Math.max(answered, last, 0) + 1 };
}

/** The first sign after a halt that the agent ran again. Any later halt is then a new one. */
function endOfHalts(
  { agent, at }: Request,
  repeats: Request[],
  { restarts, halted }: HaltHistory,
  { actedBetween }: SessionSituation,
): Closing | null {
  const resumed = "The agent has resumed since";
  const closed = (summary: string, when: string | null): Closing => ({
    status: "answered",
    outcome: outcomeElsewhere(summary, when),
    through: when ?? "9",
  });
  if (agent !== null && at !== null) {
    const restart = restarts.find((each) => each.at > at);
    const actedAt = actedBetween(agent, at, restart?.at ?? repeats.at(-1)?.at ?? at);
    if (actedAt !== null) return closed(resumed, actedAt);
    if (restart) return closed(restart.summary, restart.at);
  }
  return halted ? null : closed(resumed, null);
}
