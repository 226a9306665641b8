import { z } from "zod";
import { Base, moment, number, text } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import { filledByTable, type KindDefinition, relation } from "@/lib/model/definition";
import { plainTag, stateTag } from "@/lib/model/tags";

const Prediction = Base.extend({
  kind: z.literal("predictions"),
  text: z.string(),
  domain: text,
  /** `confirmed`, `partially-confirmed`, `refuted` or `untested`. */
  outcome: text,
  outcomeDetail: text,
  lesson: text,
  likelihood: text,
  source: text,
  sessionNumber: number,
  resolvedAt: moment,
});

export const predictionsKind: KindDefinition<typeof Prediction> = {
  schema: Prediction,
  home: "/wisdom/predictions",
  about: "What agents expected, and how it turned out.",
  fills: filledByTable("prediction_ledger"),
  noun: ["prediction", "predictions"],
  title: (prediction) => prediction.text,
  columns: fields({ text: ["domain", "outcome", "likelihood"], number: ["sessionNumber"] }),
  sort: "-at",
  row: (prediction) => ({
    detail: prediction.outcomeDetail,
    tags: [
      stateTag(prediction.outcome),
      plainTag(prediction.domain),
      plainTag(prediction.likelihood),
    ],
  }),
  related: ({ sessionNumber, agent }) =>
    relation("Session", "sessions", { agent, number: sessionNumber }),
};
