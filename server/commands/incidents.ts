import { randomUUID } from "node:crypto";
import { Refusal } from "@/lib/errors/refusal";
import type { IncidentBody } from "@/lib/incidents/model";
import { DAY } from "@/lib/time/moment";
import { spannedIncident } from "@/server/queries/incident-timeline";
import { agentNamed } from "./addressees";
import type { CommandContext } from "./context";

export interface Incidents {
  /** Resolves to the new incident's id. */
  open: (actor: string, body: IncidentBody) => Promise<string>;
  /** Adds a note or, given null, acknowledges the incident. */
  note: (actor: string, id: string, note: string | null) => Promise<void>;
}

export function openIncidents({ journal, reader }: CommandContext): Incidents {
  // The index learns of an acknowledgement only a moment after the journal.
  const acknowledgers = new Map<string, string>();
  journal.follow(({ event, actor }) => {
    if (event.action === "incident.noted" && event.change === "acknowledge")
      acknowledgers.set(event.incident.id, actor);
  });

  return {
    async open(actor, { title, at, endedAt, agents: names }) {
      if (endedAt <= at) throw new Refusal(400, "An incident must end after it begins.");
      // An incident cannot be removed, so a mistyped year would head every list for good.
      if (Date.parse(at) > Date.now() || Date.parse(endedAt) > Date.now() + DAY)
        throw new Refusal(400, "An incident must have begun, and must end within a day from now.");
      const agents = names.map((name) => {
        const agent = agentNamed(reader, name);
        if (!agent) throw new Refusal(400, `There is no agent called "${name}".`);
        return agent.id;
      });
      const incident = {
        id: randomUUID(),
        type: "manual",
        title,
        agents: [...new Set(agents)],
        at,
        lastAt: endedAt,
      };
      await journal.append(actor, {
        action: "incident.noted",
        incident,
        change: "open",
        note: null,
      });
      return incident.id;
    },
    async note(actor, given, note) {
      const { id, type, description, agents, at, lastAt, acknowledgedBy } = spannedIncident(
        reader,
        given,
      );
      const incident = { id, type: type ?? "", title: description ?? "", agents, at, lastAt };
      await journal.append(actor, () => {
        if (note !== null) return { action: "incident.noted", incident, change: "note", note };
        const earlier = acknowledgedBy ?? acknowledgers.get(id);
        if (earlier) throw new Refusal(409, `${earlier} has already acknowledged it.`);
        return { action: "incident.noted", incident, change: "acknowledge", note };
      });
    },
  };
}
