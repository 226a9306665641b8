import { z } from "zod";
import { Base, flag, number, text } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import type { KindDefinition } from "@/lib/model/definition";
import { countTag, numberTag } from "@/lib/model/tags";

/** A text's psychological safety, as its scorer gave it. Dimensions run from 0 to 10. */
export const PsqProfile = z.object({
  composite: number,
  scale: text,
  status: text,
  usable: flag,
  dimensions: z.array(
    z.object({
      dimension: z.string(),
      score: z.number(),
      rawScore: number,
      confidence: number,
      meetsThreshold: flag,
    }),
  ),
  limitations: z.array(z.object({ severity: text, description: z.string() })),
});
export type PsqProfile = z.infer<typeof PsqProfile>;

/** A profile that was found in a message. `agent` and `at` are the message's. */
const PsqScore = Base.extend({
  kind: z.literal("psq-scores"),
  /** What was scored. */
  label: z.string(),
  session: z.string(),
  filename: z.string(),
  ...PsqProfile.shape,
});

export const psqScoresKind: KindDefinition<typeof PsqScore> = {
  schema: PsqScore,
  home: "/knowledge/psq/scores",
  about: "The psychological safety of texts, as scores in the agents' messages give it.",
  fills: "This fills when a message carries scores for the PSQ's dimensions.",
  noun: ["PSQ score", "PSQ scores"],
  title: (score) => score.label,
  columns: fields({ text: ["session", "filename"], number: ["composite"], boolean: ["usable"] }),
  sort: "-at",
  row: (score) => ({
    tags: [
      score.usable === false
        ? { text: "composite not usable", tone: "warn" }
        : numberTag("composite", score.composite),
      countTag(score.dimensions.length, "dimension"),
      countTag(score.limitations.length, "limitation", "rose"),
    ],
  }),
};
