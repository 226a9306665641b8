import { PSQ_DIMENSIONS } from "@/lib/companions/psq";
import type { Episode } from "./line";

function scored(
  description: string,
  composite: number,
  scores: number[],
): Episode["lines"][number]["body"] {
  return {
    description,
    scores: {
      psq_composite: { value: composite, scale: "0-100", status: "scored", usable: true },
    },
    dimensions: PSQ_DIMENSIONS.map((dimension, place) => {
      const confidence = [0.74, 0.68, 0.52, 0.77, 0.63, 0.81, 0.66, 0.71, 0.58, 0.41][place] ?? 0;
      return {
        dimension,
        score: scores[place] ?? 0,
        confidence,
        meets_threshold: confidence >= 0.6,
      };
    }),
    limitations: [
      {
        severity: "high",
        description: "The scorer learned from conversations, and not from notices to a crew.",
      },
    ],
  };
}

/** Lantern has a notice scored for psychological safety, before and after it is rewritten. */
export const PSQ_EPISODE: Episode = {
  daysAgo: 4,
  session: {
    name: "crew-notices",
    purpose: "The wording of notices to the shore crew",
    subject: "governance",
  },
  topic: "outage-notice",
  lines: [
    {
      from: "lantern",
      to: "ballast",
      type: "review",
      subject: "The PSQ finds the outage notice harsh",
      body: scored(
        "Outage notice, first draft",
        41.5,
        [3.1, 3.8, 4.2, 3.5, 4.9, 5.2, 3.9, 4.4, 4.6, 6.3],
      ),
    },
    {
      from: "lantern",
      to: "ballast",
      type: "review",
      subject: "The notice reads better without the blame",
      body: scored(
        "Outage notice, rewritten",
        68.2,
        [6.9, 8.1, 6.2, 5.8, 6.6, 7, 7.4, 6.8, 5.9, 7.7],
      ),
    },
  ],
};
