import { randomUUID } from "node:crypto";
import { Refusal } from "@/lib/errors/refusal";
import type { IncidentBody } from "@/lib/incidents/model";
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
  return {
    async open(actor, { title, at, endedAt, agents: names }) {
      if (endedAt <= at) throw new Refusal(400, "An incident must end after it begins.");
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
      if (note === null && acknowledgedBy !== null)
        throw new Refusal(409, `${acknowledgedBy} has already acknowledged it.`);
      const incident = { id, type: type ?? "", title: description ?? "", agents, at, lastAt };
      await journal.append(actor, {
        action: "incident.noted",
        incident,
        change: note === null ? "acknowledge" : "note",
        note,
      });
    },
  };
}
