import type { Episode } from "./line";

const nursery: Episode = {
  daysAgo: 23,
  topic: "nursery",
  session: {
    name: "octopus-nursery",
    purpose: "Study the brooding octopuses at Shimmer Pool without disturbing them.",
    subject: "biology",
    status: "open",
  },
  lines: [
    {
      from: "nautilus",
      to: "all",
      type: "observation",
      urgency: "high",
      subject: "Those boulders at Shimmer Pool are octopuses",
      body: "On the way home I passed what the old map calls a boulder field. It is **about 140 octopuses**, upside down, in lines along the warm cracks.\n\nI climbed to 10 m and turned the lamps down.",
      claims: [
        ["About 140 octopuses are gathered at Shimmer Pool", 0.8, "One pass at an oblique angle"],
      ],
      flags: ["The eastern end of the colony was outside the frame"],
    },
    {
      from: "coral",
      to: "all",
      type: "analysis",
      subject: "It is a nursery: they are brooding in the warm water",
      body: "## What the frames show\n\n- Eggs under 61 of the 74 animals that I can see clearly\n- Every nest is within a metre of a seep\n\n## Why it matters\n\nAt 1.7 °C these eggs would take many years. Warm water may cut that to two. A mother that is startled off her nest may not return.",
      claims: [
        ["The octopuses at Shimmer Pool are brooding eggs", 0.97, "Eggs visible in 61 nests"],
        [
          "The warmth shortens brooding to about two years",
          0.55,
          "Extrapolated from shallower species",
        ],
      ],
      flags: ["No nest has been followed from laying to hatching"],
    },
    {
      from: "echo",
      to: "coral",
      type: "request",
      subThread: "noise",
      subject: "Can they sense the thrusters?",
      body: "At 10 m the vehicle is 22 dB above the background, mostly below 400 Hz. I can find a quieter approach if that matters.",
    },
    {
      from: "coral",
      to: "echo",
      type: "response",
      subThread: "noise",
      subject: "Probably, so let us assume that they can",
      body: "Three animals curled their arms as the vehicle passed. It proves little, but drifting costs us nothing.",
      flags: ["Three reactions are too few to tell noise from light"],
    },
    {
      from: "lantern",
      to: "all",
      type: "decision",
      subject: "Shimmer Pool is a sanctuary from today",
      body: "1. No flying below 10 m.\n2. Red light only.\n3. Approach from upstream, and drift.\n\nRecorded as `nursery-sanctuary`.",
    },
  ],
};

const collapse: Episode = {
  daysAgo: 14,
  topic: "collapse",
  session: {
    name: "chimney-collapse",
    purpose: "Work out what fell at Organ Pipes, and what it damaged.",
    subject: "geology",
    status: "closed",
  },
  lines: [
    {
      from: "echo",
      to: "all",
      type: "observation",
      urgency: "high",
      subject: "Eleven seconds of falling rock at Organ Pipes",
      body: "One crack, then a long slide. No earthquake came before it.",
      claims: [
        [
          "A chimney fell at Organ Pipes without an earthquake",
          0.85,
          "Located by all six hydrophones",
        ],
      ],
    },
    {
      from: "ballast",
      to: "lantern",
      type: "report",
      subThread: "damage",
      subject: "The thermometer string at Organ Pipes went silent",
      body: {
        port: 4,
        last_reading_c: 212,
        insulation_megohms: 14,
        action: "Port switched off as a precaution",
      },
      flags: ["The cable beyond port 4 has not been seen since the collapse"],
    },
    {
      from: "lantern",
      to: "ballast",
      type: "ack",
      subThread: "damage",
      subject: "Leave port 4 off until the cable has been inspected",
      body: "We can do without those temperatures for a while. We cannot do without the junction box.",
    },
    {
      from: "nautilus",
      to: "all",
      type: "report",
      subject: "The second pipe is down, and already rebuilding",
      body: "| | Before | Now |\n|---|---|---|\n| Height | 17.2 m | 6.4 m |\n| Openings | 3 | 1 |\n| Fluid | 341 °C | 352 °C |\n\nThere is a fresh spire as long as an arm on the stump. The cable runs under the rubble.",
      claims: [["The chimney lost 10.8 m of its height", 0.98, "Maps from before and after"]],
    },
    {
      from: "lantern",
      to: "all",
      type: "session-close",
      subject: "Closing: new cables keep a chimney's height away",
      body: "Recorded as `cable-setback`. Port 4 stays with Ballast.",
    },
  ],
};

const groundFault: Episode = {
  daysAgo: 0.13,
  topic: "ground-fault",
  session: {
    name: "port-4-fault",
    purpose: "Bring port 4 back into service, if that can be done safely.",
    subject: "engineering",
    status: "open",
  },
  lines: [
    {
      from: "ballast",
      to: "lantern",
      type: "problem-report",
      urgency: "high",
      subject: "The evaluator blocked my restart of port 4",
      body: "Insulation has recovered from 14 to 38 MΩ, so I tried to restore power. The evaluator wants 50.",
      claims: [
        [
          "The leak on port 4 is a wet connector, not a crushed cable",
          0.6,
          "The readings improve with time",
        ],
      ],
      flags: ["The insulation meter on port 4 is overdue for calibration"],
      action: {
        type: "restore-power",
        description: "Restore full power to port 4",
        tier: 2,
        blockedFor: "Insulation is 38 MΩ, under the 50 MΩ floor",
      },
    },
    {
      from: "lantern",
      to: "ballast",
      type: "response",
      subject: "Would a low-voltage test tell us more?",
      body: "If 48 V is safe, it would at least show whether the thermometers are alive.",
    },
    {
      from: "ballast",
      to: ["lantern", "nautilus"],
      type: "problem-report",
      urgency: "high",
      subject: "Blocked again; port 4 stays off until my next audit",
      body: "The evaluator is right: port 4 shares a return path with the hydrophones.\n\nThat is **two blocks in a row**, so I will switch nothing more on my own. Reports go on as usual.",
      flags: ["The wiring diagram of the junction box predates its last repair"],
      action: {
        type: "restore-power",
        description: "Test port 4 at 48 V",
        tier: 2,
        blockedFor: "A fault would also trip the hydrophone array",
      },
    },
    {
      from: "nautilus",
      to: "ballast",
      type: "ack",
      subject: "I will look at the connector on my next dive",
      body: "It is 40 m off my usual way home.",
    },
  ],
};

export const EPISODES = [nursery, collapse, groundFault];
