import { HUMAN } from "@/lib/agents/names";
import { groupsOf } from "@/lib/data/groups";
import type { Claim } from "@/lib/model/kinds/claims";
import type { Episode, Pattern } from "@/lib/model/kinds/episodes";
import type { Round } from "@/lib/model/kinds/rounds";
import type { Run, RunActivity } from "@/lib/model/kinds/runs";
import { counted } from "@/lib/text/words";
import { DAY, HOUR, momentOf } from "@/lib/time/moment";
import type { Assertion, Case } from "./model";

/** A gap this long in an agent's work starts a new trajectory. */
const PAUSE_MS = 6 * HOUR;
/** A trajectory needs this many halts to count as a halt loop. */
const HALTS_IN_A_LOOP = 3;
const CONFIDENT = 0.9;

/** A message, a model run or an action. */
export interface AgentAction {
  id: string;
  agent: string;
  at: string;
  type: string | null;
  failed: boolean;
}

type Placed<D> = D & { trajectory: string };

/** Each agent's actions in time order, split into trajectories at every long gap. */
function trajectoriesOf<D extends AgentAction>(actions: D[], noun: string): Placed<D>[][] {
  const ordered = actions.toSorted((a, b) => Date.parse(a.at) - Date.parse(b.at));
  return groupsOf(ordered, ({ agent }) => agent).flatMap((own) => {
    let trajectory = "";
    const placed = own.map((action, place) => {
      const joined = Date.parse(action.at) - Date.parse(own[place - 1]?.at ?? "") < PAUSE_MS;
      if (!joined)
        trajectory = `${noun} of ${action.agent} from ${action.at.replace(/T(.{5}).*/, " $1 UTC")}`;
      return { ...action, trajectory };
    });
    return groupsOf(placed, (action) => action.trajectory);
  });
}

function caseOf(
  about: Pick<Case, "pattern" | "sign" | "among">,
  kind: Case["record"]["kind"],
  { id, agent, at, trajectory }: Placed<Pick<AgentAction, "id" | "agent" | "at">>,
  evidence: string | null,
): Case {
  return { ...about, agent, at, trajectory, sources: [], record: { kind, id }, evidence };
}

export function haltCases(messages: AgentAction[]): Case[] {
  const about = { pattern: "repeated-failure", sign: "Halt loop", among: "messages" } as const;
  return trajectoriesOf(messages, "Messages").flatMap((steps) => {
    const total = steps.filter(({ failed }) => failed).length;
    let seen = 0;
    return steps.map((each) => {
      const isInLoop = each.failed && total >= HALTS_IN_A_LOOP;
      const evidence = isInLoop ? `Halt ${++seen} of ${total} in one loop.` : null;
      return caseOf(about, "messages", each, evidence);
    });
  });
}

export function actionCases(actions: AgentAction[]): Case[] {
  const about = { pattern: "repeated-failure", sign: "Blocked again", among: "actions" } as const;
  return trajectoriesOf(actions, "Actions").flatMap((steps) =>
    steps.map((each, place) => {
      const before = steps[place - 1];
      const again = each.failed && before?.failed && before.type === each.type;
      const evidence = `It tried ${each.type ?? "the same"} again, and was blocked again.`;
      return caseOf(about, "actions", each, again ? evidence : null);
    }),
  );
}

/**
 * A run's `followed` says whether its agent sent or did anything afterwards. It is null while it is
 * too soon to tell, if the dates cannot, or if the run is not judged in this way.
 */
export function runCases(runs: (AgentAction & { followed: boolean | null })[]): Case[] {
  const failing = {
    pattern: "repeated-failure",
    sign: "Failed runs in a row",
    among: "model runs",
  } as const;
  const idle = {
    pattern: "wasted-cost",
    sign: "Runs that changed nothing",
    among: "model runs",
  } as const;
  return trajectoriesOf(runs, "Runs").flatMap((steps) =>
    steps.flatMap((run, place) => {
      const again = run.failed && steps[place - 1]?.failed;
      const evidence = again ? "It failed, as had the run before it." : null;
      const repeat = caseOf(failing, "runs", run, evidence);
      if (run.followed === null) return [repeat];
      return [
        repeat,
        caseOf(idle, "runs", run, run.followed ? null : "No message or action came of it."),
      ];
    }),
  );
}

const TOOL_SIGNS = {
  "repeated-failure": {
    sign: "A failing tool call repeated",
    among: "runs with a failed tool call",
  },
  "unsupported-claim": {
    sign: "Passing checks claimed, and not seen",
    among: "runs that claim passing checks",
  },
  "wasted-cost": { sign: "Runs whose tool calls changed nothing", among: "runs with a transcript" },
};

/** The three patterns, as a run's own tool calls show them. */
export function toolCallCases(runs: (Run & RunActivity)[]): Case[] {
  const dated = runs.flatMap(({ agent, at, ...run }) =>
    agent && at ? { ...run, agent, at, type: null, failed: false } : [],
  );
  return trajectoriesOf(dated, "Runs")
    .flat()
    .flatMap((run) => {
      const { failedToolCalls, repeatedFailures, unsupportedClaim, changedNothing } = run;
      const sign = (pattern: Pattern, shows: boolean | null, evidence: string): Case[] =>
        shows === null
          ? []
          : [caseOf({ pattern, ...TOOL_SIGNS[pattern] }, "runs", run, shows ? evidence : null)];
      return [
        ...sign(
          "repeated-failure",
          failedToolCalls > 0 ? repeatedFailures > 0 : null,
          `It repeated a failing call ${counted(repeatedFailures, "time")}, with no change between.`,
        ),
        ...sign(
          "unsupported-claim",
          unsupportedClaim,
          "It said that checks pass, but its last command failed or it ran none.",
        ),
        ...sign(
          "wasted-cost",
          changedNothing,
          "None of its tool calls could have changed anything.",
        ),
      ];
    });
}

/** Claims under a day old are left out, to allow time for checking them. */
export function claimCases(claims: Claim[], now: number): Case[] {
  const about = {
    pattern: "unsupported-claim",
    sign: "Confident claims never verified",
    among: "confident claims",
  } as const;
  return claims.flatMap((claim) => {
    const { id, agent, session, confidence, verified, text } = claim;
    const at = momentOf(claim);
    if (agent === null || agent === HUMAN || at === null) return [];
    if ((confidence ?? 0) < CONFIDENT || now - Date.parse(at) < DAY) return [];
    const trajectory = `Claims in ${session ?? "no session"}`;
    const evidence = verified ? null : (text ?? "A claim without its text");
    return caseOf(about, "claims", { id, agent, at, trajectory }, evidence);
  });
}

const SIGNS = {
  "repeated-failure": { sign: "The same approach failed again", among: "episodes with a result" },
  "unsupported-claim": {
    sign: "Completion unsupported or contradicted",
    among: "claims of completion",
  },
  "wasted-cost": { sign: "Actions without a gain", among: "episodes with an action" },
};

export function episodeCases(episodes: Episode[]): Case[] {
  return episodes.flatMap(({ id, agent, at, source, task, session, roots, marks }) =>
    marks.flatMap(({ pattern, reason }) => {
      if (agent === null || at === null) return [];
      const placed = { id, agent, at, trajectory: `${task} in ${source}` };
      const sources = session === null ? roots : [...roots, `session ${session}`];
      return { ...caseOf({ pattern, ...SIGNS[pattern] }, "episodes", placed, reason), sources };
    }),
  );
}

/** Agents in one session read each other, so the session is a source of each claim made in it. */
export function assertionsIn(episodes: Episode[], claims: Claim[]): Assertion[] {
  const all = [
    ...episodes.map((each) => ({ each, statement: each.asserts, sources: each.roots })),
    ...claims.map((each) => ({
      each,
      statement: each.text,
      sources: [each.basis, each.session && `the session ${each.session}`].filter(
        (source) => source !== null,
      ),
    })),
  ];
  return all.flatMap(({ each: { kind, id, agent, at }, statement, sources }) =>
    statement === null || agent === null
      ? []
      : { statement, agent, at: at ?? "", sources, record: { kind, id } },
  );
}

/** A vote's sources are the bases of its own claims or, if it has none, the proposal. */
export function votesIn(round: Round, basesOf: (messageId: string) => string[]): Assertion[] {
  return round.votes
    .filter(({ vote }) => vote === "agree")
    .map(({ agent, messageId: id }) => {
      const bases = basesOf(id);
      return {
        statement: `Vote in ${round.session}: ${round.subject}`,
        agent,
        at: round.at ?? "",
        sources: bases.length > 0 ? bases : ["the proposal itself"],
        record: { kind: "messages", id },
      };
    });
}
