import type { AgentId } from "./agents";

export type Memory = [daysSinceConfirmed: number, topic: string, key: string, value: string];

export const MEMORIES: Record<AgentId, Memory[]> = {
  lantern: [
    [
      0,
      "shore-link",
      "capacity",
      "The fibre carries 900 Mbit/s; a third is kept free for live audio.",
    ],
    [2, "schedule", "quiet-hours", "Quiet hours run from 02:00 to 04:00 UTC."],
    [9, "archive", "release-day", "Open data is released on the first working day of each month."],
    [33, "schedule", "next-ship", "The maintenance ship is expected in about five months."],
  ],
  echo: [
    [0, "array", "layout", "Six hydrophones hang on three moorings, 1.2 km apart."],
    [4, "array", "weak-channel", "H5 reads 3 dB low above 8 kHz."],
    [12, "whales", "fin-season", "Fin whale song peaks about six weeks after the first pulses."],
    [31, "ocean", "sound-speed", "Sound travels at 1,503 m/s at the depth of the array."],
  ],
  nautilus: [
    [1, "vehicle", "endurance", "A full charge lasts 4 h 10 min at survey speed."],
    [3, "terrain", "kettle-width", "The Kettle is 14 m wide at its narrowest."],
    [
      16,
      "vehicle",
      "compass",
      "The compass swings by up to 9° over Pillow Ridge. Trust the gyro there.",
    ],
    [27, "dock", "approach", "Approach the dock from the south-west, into the usual current."],
  ],
  coral: [
    [0, "nursery", "nest-count", "Shimmer Pool has 152 nests, of which 118 have visible eggs."],
    [6, "cameras", "fouling", "The window at Candle Field needs wiping every third day."],
    [8, "catalogue", "size", "The catalogue has 87 species, six of them without a name."],
    [22, "behaviour", "tube-worm-rhythm", "Tube worms extend furthest just after slack water."],
  ],
  ballast: [
    [0, "power", "port-4", "Port 4 is off. Its insulation reads 38 MΩ against a floor of 50."],
    [5, "power", "supply", "Shore supplies 3,200 W at 375 V."],
    [19, "moorings", "anodes", "The anodes on the north mooring are about half consumed."],
    [
      35,
      "power",
      "wiring",
      "Ports 4 and 5 share a return path, according to the original diagram.",
    ],
  ],
};

/** What makes each agent stop and check. */
export const TRIGGERS: Record<AgentId, [key: string, description: string][]> = {
  lantern: [
    ["T1", "Before a release: can it be recalled?"],
    ["T2", "Two agents want the same hour"],
    ["T3", "Before freeing storage: has shore read it back?"],
  ],
  echo: [
    ["T4", "A new steady tone: ask what was switched on"],
    ["T5", "Before giving a range: how old is the sound-speed profile?"],
    ["T6", "Harmonic tremor under the vent field"],
  ],
  nautilus: [
    ["T7", "Before undocking: check the reserve and the current"],
    ["T8", "A change is smaller than the map's error"],
  ],
  coral: [
    ["T9", "Before lighting a site: check its allowance"],
    ["T10", "A name rests on one camera angle"],
  ],
  ballast: [
    ["T11", "Before switching a port: what shares its return path?"],
    ["T12", "A mooring leans more than 10°"],
  ],
};

export const PSQ_STATUS: [daysAgo: number, key: string, value: string, marker: string | null][] = [
  [0, "scorer", "Scores the tone of every council message before it is sent.", "✓"],
  [
    3,
    "calibration",
    "Calibrated on 400 model-labelled station messages; held-out correlation 0.71.",
    "✓",
  ],
  [
    6,
    "weakest-dimension",
    "Reads Ballast's short fault reports as hostile about one time in eight.",
    "⚑",
  ],
  [12, "coverage", "Structured payloads are not scored.", null],
  [1, "next", "Recalibrate with more engineering messages.", null],
];
