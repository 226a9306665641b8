import { AFTER_ALL_TIMES } from "@/lib/time/moment";
import type { Closing } from "./closing";
import { outcomeElsewhere } from "./outcome";
import type { Request } from "./requests";
import type { HaltHistory, SessionContext } from "./context";
import { isSameList } from "./tracking";

/** A request, with its answer and with its `lapse`: what ended it without an answer. */
export interface JudgedRequest extends Request {
  answer: Closing | null;
  lapse: Closing | null;
}

/** Repeats of a request that are one item in the inbox, and what closed them. */
export interface RepeatedRequest {
  lead: JudgedRequest;
  /** The first request (`lead`) and its repeats. */
  requests: JudgedRequest[];
  closing: Closing | null;
}

export interface RepeatedRequests {
  requests: readonly JudgedRequest[];
  /** For halts, the halt history of their agent. Null for other requests. */
  history: HaltHistory | null;
  episodes: RepeatedRequest[];
}

/**
 * Divides requests that repeat one another, oldest first, into episodes: one for each inbox item.
 * An episode that has not changed since `before` is returned as the same object.
 */
export function repeatedRequestsOf(
  requests: readonly JudgedRequest[],
  context: SessionContext,
  before: RepeatedRequests | undefined,
): RepeatedRequests {
  const [first] = requests;
  const history = first?.type === "halt" ? context.haltOf(first.agent ?? "") : null;
  const keepsEarlierEpisodes =
    before?.history === history && onlyOpenOnesFollow(before.requests, requests);
  const episodes = keepsEarlierEpisodes ? before.episodes.slice(0, -1) : [];
  const earlier = new Map(before?.episodes.slice(episodes.length).map((each) => [each.lead, each]));
  const rest = requests.slice(episodes.reduce((sum, each) => sum + each.requests.length, 0));
  for (let lead = rest[0]; lead; lead = rest[0]) {
    const lapse = history ? endOfHalts(lead, rest, history, context) : lead.lapse;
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

/** Whether the only change is new open requests at the end, which affect only the last episode. */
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

/** How many requests, from `lead` on, belong to one episode, and what closed that episode. */
function extentOf(
  lead: JudgedRequest,
  all: JudgedRequest[],
  lapse: Closing | null,
): { closing: Closing | null; length: number } {
  // A halt after a restart begins a new episode, whose answer does not close this one.
  const end = lead.type === "halt" ? lapse?.through : null;
  const beyond = end ? all.findIndex(({ at }) => at !== null && at > end) : -1;
  const repeats = beyond === -1 ? all : all.slice(0, beyond);
  const answered = repeats.findIndex(({ answer }) => answer);
  const closing = (repeats[answered] ?? lead).answer ?? lapse;
  if (!closing) return { closing, length: repeats.length };
  const { status, through, outcome } = closing;
  const last = repeats.findLastIndex((each) => {
    // Each repeat has its own deadline, so the episode runs to the last repeat that has lapsed.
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
  { actedBetween }: SessionContext,
): Closing | null {
  const resumed = "The agent has resumed since";
  const closed = (summary: string, when: string | null): Closing => ({
    status: "answered",
    outcome: outcomeElsewhere(summary, when),
    through: when ?? AFTER_ALL_TIMES,
  });
  if (agent !== null && at !== null) {
    const restart = restarts.find((each) => each.at > at);
    const actedAt = actedBetween(agent, at, restart?.at ?? repeats.at(-1)?.at ?? at);
    if (actedAt !== null) return closed(resumed, actedAt);
    if (restart) return closed(restart.summary, restart.at);
  }
  return halted ? null : closed(resumed, null);
}
