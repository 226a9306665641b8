import { z } from "zod";
import { Base, number, text } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import { filledByTable, type KindDefinition } from "@/lib/model/definition";
import { plainTag, recurrenceTag, stateTag } from "@/lib/model/tags";

const Incident = Base.extend({
  kind: z.literal("incidents"),
  type: text,
  severity: text,
  description: text,
  tool: text,
  recurrence: number,
  graduatedTo: text,
});
export type Incident = z.infer<typeof Incident>;

export const incidentsKind: KindDefinition<typeof Incident> = {
  schema: Incident,
  home: "/operations/incidents",
  about: "Engineering mistakes that an agent caught itself making.",
  fills: filledByTable("engineering_incidents"),
  noun: ["incident", "incidents"],
  title: (incident) => incident.description ?? incident.type ?? "Incident",
  columns: fields({ text: ["type", "severity"], number: ["recurrence"] }),
  sort: "-at",
  row: (incident) => ({
    tags: [
      stateTag(incident.severity),
      plainTag(incident.type),
      recurrenceTag(incident.recurrence),
    ],
  }),
};
