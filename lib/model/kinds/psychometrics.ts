import { z } from "zod";
import { Base, number, text } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import { Construct, headlineOf, Input, Reading } from "@/lib/model/constructs";
import { type KindDefinition, relation } from "@/lib/model/definition";
import { countTag, plainTag, tagIf } from "@/lib/model/tags";

const Measured = z.object({ value: z.number(), at: text, from: z.string() });

export const TrailPoint = z.object({
  /** Milliseconds since 1970. */
  at: z.number(),
  valence: number,
  activation: number,
  load: number,
  reserve: number,
});
export type TrailPoint = z.infer<typeof TrailPoint>;

/** How one agent is doing. Its body is the trail of the readings that Compositor has seen. */
export const Psychometrics = Base.extend({
  kind: z.literal("psychometrics"),
  inputs: z.partialRecord(Input, Measured),
  readings: z.record(Construct, Reading),
  contradictions: z.array(z.string()),
  /** The tokens that a tool call costs, if the agent reports that. */
  observedTokensPerCall: number,
  concern: z.enum(["overloaded", "losing reserve"]).nullable(),
  reason: text,
});
export type Psychometrics = z.infer<typeof Psychometrics>;

export const psychometricsKind: KindDefinition<typeof Psychometrics> = {
  schema: Psychometrics,
  home: "/meta/psychometrics",
  about: "Eight readings of how an agent is working. They describe processes, not experience.",
  fills: "Each agent has one, which fills from its sensors, its database and its mesh-state.",
  noun: ["psychometric profile", "psychometric profiles"],
  title: ({ id }) => `Psychometrics of ${id}`,
  columns: fields({ text: ["concern"] }),
  sort: "id",
  row: ({ readings, concern, reason, contradictions }) => ({
    detail: reason,
    tags: [
      tagIf(concern !== null, concern ?? "", "warn"),
      plainTag(headlineOf("emotional_state", readings.emotional_state) ?? "no data on affect"),
      plainTag(headlineOf("workload", readings.workload)),
      countTag(contradictions.length, "contradiction", "rose"),
    ],
  }),
  related: ({ agent }) => [
    ...relation("Sensors", "sensors", { agent }),
    ...relation("Snapshots", "observations", { snapshotOf: agent }),
  ],
};
