import { z } from "zod";
import { Base, text } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import { filledByTable, type KindDefinition } from "@/lib/model/definition";
import { plainTag, stateTag } from "@/lib/model/tags";

/** An entry of an agent's event and health logs. */
export const Observation = Base.extend({
  kind: z.literal("observations"),
  log: z.enum(["mesh", "health", "event"]),
  type: text,
  status: text,
  detail: text,
});
export type Observation = z.infer<typeof Observation>;

/** The type of an observation in which an agent recorded its own psychometrics. */
export const SNAPSHOT = "psychometric_snapshot";

export const observationsKind: KindDefinition<typeof Observation> = {
  schema: Observation,
  home: "/operations/observations",
  about: "Entries of the agents' event and health logs.",
  fills: filledByTable("mesh_events or health_observations"),
  noun: ["observation", "observations"],
  title: (observation) => observation.type ?? "Observation",
  columns: {
    ...fields({ text: ["log", "type", "status"] }),
    snapshotOf: { type: "text", of: ({ type, agent }) => (type === SNAPSHOT ? agent : null) },
  },
  sort: "-at",
  row: (observation) => ({
    detail: observation.detail,
    tags: [stateTag(observation.status), plainTag(`${observation.log} log`)],
  }),
};
