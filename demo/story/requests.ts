import type { AgentId } from "./agents";
import type { Claim } from "./line";

/** Something that an agent may not do without a human's approval. */
export interface Request {
  session: string;
  /** Reads well after "Approval needed:", "Proceeding:" and "Standing down:". */
  plan: string;
  body: string;
  claims: Claim[];
  flags: string[];
  timeoutMinutes: number;
  fallback: string;
}

/** Each agent asks these in turn, and then starts over. */
export const REQUESTS: Partial<Record<AgentId, Request[]>> = {
  nautilus: [
    {
      session: "rift-crossing",
      plan: "fly beyond acoustic range to map North Rift",
      body: "The far wall of North Rift is unmapped. For **25 minutes** I would be out of contact, with no way to be recalled.",
      claims: [["Navigation drifts less than 12 m in 25 minutes", 0.86, "Six trials within range"]],
      flags: ["The trials were flown over flat ground"],
      timeoutMinutes: 90,
      fallback: "map-the-near-wall-only",
    },
    {
      session: "chimney-sample",
      plan: "take a rock sample from a dead chimney",
      body: "A 2 kg piece from Slate Terrace would date the whole field. Taking it **cannot be undone**.",
      claims: [
        [
          "The chimney has been cold for at least ten years",
          0.74,
          "Rust on its surface, and no shimmer",
        ],
      ],
      flags: ["The back of the chimney has not been checked for sponges"],
      timeoutMinutes: 75,
      fallback: "photograph-and-leave",
    },
    {
      session: "kettle-descent",
      plan: "descend into The Kettle to sample a new vent",
      body: "## What I want to do\n\nA new vent has opened on the floor of The Kettle. I want to go down 38 m into the crater, fill two bottles and climb out.\n\n## Why I am asking\n\n- The crater is **14 m wide**, and my rules require 20.\n- Water from a vent this young is rare, and it changes within days.\n\n## If it goes wrong\n\nAbove 40 °C at the hull I drop a weight and rise straight up.",
      claims: [
        ["The vehicle clears the crater walls by at least 4 m", 0.88, "Yesterday's 5 cm map"],
        ["Water along the descent stays under 25 °C", 0.67, "One probe lowered from the rim"],
      ],
      flags: [
        "The overhang on the west wall is in sonar shadow",
        "The emergency ascent has only been tried in open water",
      ],
      timeoutMinutes: 75,
      fallback: "sample-from-the-rim",
    },
  ],
  coral: [
    {
      session: "white-light-survey",
      plan: "use white light for one hour at Glass Garden",
      body: "Two sponges can only be told apart by colour. One hour is **three days** of the site's light allowance.",
      claims: [["An hour of white light does the sponges no harm", 0.8, "They have no eyes"]],
      flags: ["The shrimp that live in the sponges do have eyes"],
      timeoutMinutes: 120,
      fallback: "keep-to-red-light",
    },
    {
      session: "catalogue-merge",
      plan: "merge two scale worm species in the catalogue",
      body: "The pale form appears to be the young of the red one. Merging them **rewrites 3,100 past records**.",
      claims: [
        [
          "The pale and red scale worms are one species",
          0.83,
          "Nine animals followed as they changed colour",
        ],
      ],
      flags: ["No genetic sample supports the merge"],
      timeoutMinutes: 120,
      fallback: "keep-both-names",
    },
    {
      session: "nursery-release",
      plan: "publish the octopus nursery footage",
      body: "## What I want to do\n\nRelease 42 minutes of footage and the nest counts to the open archive.\n\n## Why I am asking\n\nA release **cannot be recalled**, and a known nursery draws visitors. I have removed the coordinates and rounded the depth to 100 m.",
      claims: [
        [
          "No file in the release holds a position",
          0.96,
          "Every header was read back after export",
        ],
        [
          "The site cannot be recognised from the footage",
          0.62,
          "Compared with our published maps",
        ],
      ],
      flags: ["A distinctive ridge is visible for nine seconds"],
      timeoutMinutes: 150,
      fallback: "hold-until-next-release",
    },
  ],
};
