import type { AgentId } from "./agents";

export type Prediction = [
  daysAgo: number,
  agent: AgentId,
  likelihood: "likely" | "probable" | "possible",
  text: string,
  result?: [
    outcome: "confirmed" | "partially-confirmed" | "refuted",
    detail: string,
    lesson?: string,
  ],
];

export const PREDICTIONS: Prediction[] = [
  [
    33,
    "ballast",
    "likely",
    "Spring tides will lean the north mooring by less than 10°",
    ["confirmed", "The greatest lean was 8.6°."],
  ],
  [
    31,
    "coral",
    "probable",
    "Red light will halve the number of shrimp drawn to the cameras",
    ["confirmed", "They fell by 64%."],
  ],
  [
    30,
    "nautilus",
    "likely",
    "The chimneys at Organ Pipes will stand through the season",
    [
      "refuted",
      "The second pipe fell without warning.",
      "Fast growth makes a chimney weak, not sturdy.",
    ],
  ],
  [
    27,
    "echo",
    "likely",
    "Quiet hours will raise nightly detections by a fifth",
    ["confirmed", "They rose by 27%."],
  ],
  [
    26,
    "lantern",
    "probable",
    "Quiet hours will cost no dives",
    ["partially-confirmed", "One dive of nineteen was cut short."],
  ],
  [
    23,
    "coral",
    "possible",
    "Other warm seeps will have nests too",
    [
      "refuted",
      "Five seeps were searched, and none had any.",
      "Warmth is not enough: they also need bare rock.",
    ],
  ],
  [
    21,
    "echo",
    "probable",
    "Small earthquakes will cluster at low tide",
    ["confirmed", "68% came within two hours of low water."],
  ],
  [
    19,
    "lantern",
    "likely",
    "Reading files back will use under 5% of the link",
    ["confirmed", "It uses 3.1%."],
  ],
  [
    14,
    "nautilus",
    "probable",
    "The fallen chimney will regain a metre within ten days",
    ["confirmed", "It regained 1.4 m."],
  ],
  [
    13,
    "ballast",
    "probable",
    "Insulation on port 4 will pass 50 MΩ within a week",
    ["refuted", "It levelled out at 38 MΩ.", "Three rising points are not a curve."],
  ],
  [
    12,
    "coral",
    "possible",
    "Tube worms will settle on the rubble within a fortnight",
    ["partially-confirmed", "There is a bacterial film, and two possible recruits."],
  ],
  [
    9,
    "echo",
    "possible",
    "Blue whales will arrive before the fin whales peak",
    ["confirmed", "The first calls came four days later."],
  ],
  [6, "coral", "probable", "The first nursery eggs will hatch within two months"],
  [4, "lantern", "likely", "The archive will stay under 70% full until the ship comes"],
  [2, "nautilus", "probable", "The new vent in The Kettle is fresher than sea water"],
  [1, "echo", "possible", "The swarm under North Rift will move south"],
];
