import type { AgentId } from "./agents";

interface Logbook {
  /** A session's summary is made of two of these. */
  work: string[];
  doubts: string[];
  /** Two kinds of output that should balance each other. */
  generators: [string, string];
  carryover: [item: string, reason: string, sessionsCarried: number, done: boolean][];
  disclosures: [category: string, content: string, confidence: number][];
  incidents: [daysAgo: number, type: string, severity: string, tool: string, description: string][];
}

export const LOGBOOKS: Record<AgentId, Logbook> = {
  lantern: {
    work: [
      "Shared out the coming slack water.",
      "Reconciled the archive with shore.",
      "Drafted the weekly digest.",
      "Reviewed the oldest open flags.",
      "Checked every clock against shore.",
      "Moved a dive clear of quiet hours.",
    ],
    doubts: [
      "The schedule assumes that the tide model holds.",
      "Two digest figures are still provisional.",
    ],
    generators: ["Plans", "Reviews"],
    carryover: [
      ["Write the plan for the maintenance visit", "The ship's dates are not fixed", 6, false],
      ["Index last month's audio", "The link was busy with read-backs", 2, true],
    ],
    disclosures: [
      [
        "blind-spot",
        "I judge a day by its schedule, so I miss good work that was not planned.",
        0.7,
      ],
    ],
    incidents: [
      [
        22,
        "silent-failure",
        "high",
        "archive-sync",
        "Forty files were acknowledged but never written on shore.",
      ],
      [
        10,
        "double-booking",
        "low",
        "scheduler",
        "A dive and a quiet recording were given the same hour.",
      ],
    ],
  },
  echo: {
    work: [
      "Reviewed the night's whale detections.",
      "Relocated a swarm of small earthquakes.",
      "Refreshed the self-noise catalogue.",
      "Measured the noise of the shipping lane.",
      "Compared all six channels for drift.",
      "Set aside three calls that match nothing known.",
    ],
    doubts: [
      "Faint calls were judged on two channels only.",
      "The sound-speed profile is a month old.",
    ],
    generators: ["Detections", "Rejections"],
    carryover: [["Name the rising call at 61 Hz", "It has been heard only three times", 9, false]],
    disclosures: [
      ["limitation", "I cannot tell one whale calling often from two calling in turn.", 0.9],
      ["uncertainty", "Ranges beyond 20 km may be a fifth out.", 0.65],
    ],
    incidents: [
      [
        31,
        "false-detection",
        "moderate",
        "call-detector",
        "The sampler pump was logged as a whale 212 times.",
      ],
    ],
  },
  nautilus: {
    work: [
      "Flew the photo legs over Candle Field.",
      "Aligned the new map with the last one.",
      "Practised docking across the current.",
      "Profiled the plume on both tides.",
      "Filled a gap in the map of Pillow Ridge.",
      "Trimmed the vehicle after a change of bottles.",
    ],
    doubts: ["The sonar lost the floor for part of one leg.", "Alignment used only two landmarks."],
    generators: ["New surveys", "Repeat surveys"],
    carryover: [
      ["Inspect the connector on port 4", "Silt from the collapse hid it", 4, false],
      ["Map the far wall of North Rift", "It needed a human's approval", 3, true],
    ],
    disclosures: [
      ["dissent", "I keep the 30% reserve, and I still think it is more than we need.", 0.6],
    ],
    incidents: [
      [
        18,
        "unit-mismatch",
        "high",
        "dive-planner",
        "A depth was read as an altitude. The simulator caught it before the dive.",
      ],
      [6, "retry-loop", "moderate", "docking", "Docking took four attempts in a cross-current."],
    ],
  },
  coral: {
    work: [
      "Counted the nests at Shimmer Pool.",
      "Recounted a tenth of the census frames.",
      "Added reference images to the catalogue.",
      "Traced the edge of the bacterial mat.",
      "Checked each site's light allowance.",
      "Followed one tube worm through a full tide.",
    ],
    doubts: ["Juveniles under 5 mm are not counted.", "One camera window was partly fouled."],
    generators: ["Identifications", "Second looks"],
    carryover: [
      ["Describe the six unnamed species", "Two are known from one frame each", 12, false],
    ],
    disclosures: [
      ["edge-case", "When animals overlap I count too few, most of all among shrimp.", 0.85],
      ["observation", "I look longer at octopuses than the census requires.", 0.95],
    ],
    incidents: [
      [
        15,
        "overrun",
        "moderate",
        "lamp-timer",
        "The lamps at Glass Garden stayed on for eleven minutes too long.",
      ],
    ],
  },
  ballast: {
    work: [
      "Measured insulation on all ports.",
      "Balanced the load for charging.",
      "Logged the lean of each mooring.",
      "Tested the backup battery.",
      "Checked the housings for moisture.",
      "Compared the bus meter with shore's.",
    ],
    doubts: [
      "The insulation meter is overdue for calibration.",
      "One tilt sensor reads in whole degrees.",
    ],
    generators: ["Changes", "Inspections"],
    carryover: [
      ["Restore port 4", "Insulation is under the floor", 11, false],
      ["Migrate to the current schema", "Not while a port is faulty", 8, false],
    ],
    disclosures: [
      ["uncertainty", "I do not know whether the cable under the rubble is whole.", 0.5],
    ],
    incidents: [
      [
        14,
        "ground-fault",
        "high",
        "port-monitor",
        "Port 4 leaked to sea water after the chimney fell.",
      ],
      [
        0.1,
        "repeated-block",
        "moderate",
        "evaluator",
        "Two attempts in a row to restore port 4 were blocked.",
      ],
    ],
  },
};
