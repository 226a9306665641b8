import { join } from "node:path";
import { HUMAN } from "@/lib/agents/names";
import { operatorFileName } from "@/lib/agents/operator-files";
import { isPeer, isReported } from "@/lib/agents/place";
import type { Plan } from "@/lib/api/commands";
import { sessionToAnswerIn } from "@/lib/approvals/session-names";
import { Json } from "@/lib/model/base";
import type { Agent } from "@/lib/model/kinds/agents";
import { counted } from "@/lib/text/words";
import { select } from "@/server/index/select";
import type { OperatorMessage } from "@/server/journal/delivery";
import { cachedQuery } from "@/server/queries/cached-query";
import { allAddressees, foldersOf, lookUpAgent } from "./addressees";
import { obstacleTo, operatorMessagesFor, type StatedVerdict } from "./compose";
import type { CommandContext } from "./context";
import { wakeName } from "./delivery/operator-message";
import { twoOperatorsFor } from "./two-operators";
import type { VerdictTarget } from "./verdict-target";

/** Warnings are limited, since a round can have thousands of voters, each with a warning. */
const MOST_WARNINGS = 20;

/** What a verdict would write, and what else an operator should know before giving it. */
export function planFor(
  context: CommandContext,
  target: VerdictTarget,
  given: Omit<StatedVerdict, "verdictId">,
): Plan {
  const verdictId = "(given when recorded)";
  const deliveries = operatorMessagesFor(context, target, { ...given, verdictId });
  return {
    ...planOf(context, sessionToAnswerIn(target.session), target.parties, deliveries),
    obstacle: obstacleTo(target, given.verdict, deliveries),
    twoOperators: twoOperatorsFor(context, target),
  };
}

/**
 * What delivering these messages would write, and which gates it would release. `parties` are the
 * agents that they are meant for.
 */
export function planOf(
  context: CommandContext,
  session: string,
  parties: string[],
  deliveries: OperatorMessage[],
): Omit<Plan, "obstacle"> {
  const inFolder = (folder: string): boolean => !isPeer(folder) && !isReported(folder);
  return {
    letters: deliveries.map(({ agent, folder, database, runDir, number, message }) => ({
      agent,
      file: inFolder(folder)
        ? [folder, "transport/sessions", message.session_id, operatorFileName(number)].join("/")
        : folder,
      message: Json.parse(message),
      database,
      wakeFile: inFolder(folder) ? join(runDir, wakeName(agent)) : null,
    })),
    releases: gatesReleasedBy(context, session, deliveries),
    warnings: warningsAbout(context, parties, deliveries),
  };
}

const WAITING = "WHERE session = ? AND awaiting = ? AND status = 'waiting' ORDER BY _tie";
// This is cached, since rules read a session's gates for each request, and there can be thousands.
const waitingIn = cachedQuery(["gates"], (reader, session: string) =>
  select(reader, "gates", WAITING, session, HUMAN),
);

export function gatesReleasedBy(
  { reader }: CommandContext,
  session: string,
  deliveries: OperatorMessage[],
): Plan["releases"] {
  return waitingIn(reader, session).filter(({ origins }) =>
    origins.some((origin) => deliveries.some(({ folder }) => folder === origin.folder)),
  );
}

/** Why these messages may not be read at once by `parties`, the agents that they are meant for. */
export function warningsAbout(
  context: CommandContext,
  parties: string[],
  deliveries: OperatorMessage[],
): string[] {
  const { reader } = context;
  if (deliveries.length === 0) return [];
  const holders = [...new Set(deliveries.map(({ agent }) => agent))].join(", ");
  const all = allAddressees(reader);
  const warnings = [...new Set(parties)].flatMap((party) => {
    if (foldersOf(reader, party, all).length > 0)
      return select(reader, "agents", "WHERE id = ?", party).flatMap(delaysOf);
    return (
      `The folder of ${party} is not watched. The verdict is written only for ${holders}, ` +
      `and reaches ${party} only if the mesh passes it on.`
    );
  });
  const toFetch = deliveries.filter(({ folder }) => isReported(folder));
  warnings.push(...toFetch.flatMap((delivery) => whyNotFetched(context, delivery)));
  const rest = warnings.splice(MOST_WARNINGS).length;
  return rest > 0 ? [...warnings, `And ${counted(rest, "more warning")} like these.`] : warnings;
}

/** Why an agent with no folder may never fetch a message. */
function whyNotFetched(
  { reader, revokedKeys }: CommandContext,
  { agent, message }: OperatorMessage,
): string[] {
  if (revokedKeys.has(agent))
    return [`The key of ${agent} is revoked, so it cannot fetch this without a new one.`];
  const known = lookUpAgent(reader, agent);
  const isDirective = message.message_type === "request";
  if (!isDirective || !known?.enforcement || known.at !== null) return [];
  return [
    `${agent} has sent no heartbeat, and its hook fetches no directive. Send words from the page of its live run instead.`,
  ];
}

/** Why an agent will not read a message at once. */
function delaysOf({ id, status, runtime }: Agent): string[] {
  if (status === "paused" || status === "halted") {
    const dropped = runtime === "meshd" ? " Even then, meshd waits for a further message." : "";
    return [`${id} is ${status}, so it reads nothing until it runs again.${dropped}`];
  }
  if (status === "stale") return [`${id} is stale, so it may not be running to read this.`];
  return runtime === "agentd"
    ? [`agentd starts no cycle for one message, so ${id} reads this when it next has other work.`]
    : [];
}
