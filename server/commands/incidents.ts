import { randomUUID } from "node:crypto";
import { Refusal } from "@/lib/errors/refusal";
import type { IncidentBody } from "@/lib/incidents/model";
import type { Incident } from "@/lib/model/kinds/incidents";
import { DAY } from "@/lib/time/moment";
import type { Journal } from "@/server/journal/journal";
import { spannedIncident } from "@/server/queries/incident-timeline";
import { lookUpAgent } from "./addressees";
import { type CommandContext, recordOnceIndexed } from "./context";

export function followAcknowledgers(journal: Journal): CommandContext["acknowledgers"] {
  const acknowledgers = new Map<string, string>();
  journal.follow(({ event, actor }) => {
    if (event.action === "incident.noted" && event.change === "acknowledge")
      acknowledgers.set(event.incident.id, actor);
  });
  return acknowledgers;
}

export async function openIncident(
  context: CommandContext,
  actor: string,
  { title, at, endedAt, agents: names }: IncidentBody,
): Promise<Incident> {
  if (endedAt <= at) throw new Refusal(400, "An incident must end after it begins.");
  // An incident cannot be removed, so a mistyped year would head every list for good.
  if (Date.parse(at) > Date.now() || Date.parse(endedAt) > Date.now() + DAY)
    throw new Refusal(400, "An incident must have begun, and must end within a day from now.");
  const agents = names.map((name) => {
    const agent = lookUpAgent(context.reader, name);
    if (!agent) throw new Refusal(400, `There is no agent called "${name}".`);
    return agent.id;
  });
  const id = randomUUID();
  const incident = { id, type: "manual", title, agents: [...new Set(agents)], at, lastAt: endedAt };
  const event = { action: "incident.noted", incident, change: "open", note: null } as const;
  await context.journal.append(actor, event);
  return recordOnceIndexed(context, "incidents", id);
}

/** Adds a note or, given null, acknowledges the incident. */
export async function noteIncident(
  context: CommandContext,
  actor: string,
  given: string,
  note: string | null,
): Promise<Incident> {
  const { journal, reader, acknowledgers } = context;
  const spanned = spannedIncident(reader, given);
  const { id, type, description, agents, at, lastAt, acknowledgedBy } = spanned;
  const incident = { id, type: type ?? "", title: description ?? "", agents, at, lastAt };
  await journal.append(actor, () => {
    if (note !== null) return { action: "incident.noted", incident, change: "note", note };
    const earlier = acknowledgedBy ?? acknowledgers.get(id);
    if (earlier) throw new Refusal(409, `${earlier} has already acknowledged it.`);
    return { action: "incident.noted", incident, change: "acknowledge", note };
  });
  return recordOnceIndexed(context, "incidents", given);
}
