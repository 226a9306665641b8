import type { Routine, Session } from "./line";
import { ANIMALS, SITES } from "./vocabulary";

const session: Session = {
  name: "dive-planning",
  purpose: "Plan, clear and debrief each dive of the survey vehicle.",
  subject: "geology",
};

const plan: Routine = ({ pick, int, decimal }) => {
  const site = pick(SITES);
  const legs = int(4, 12);
  const reserve = int(31, 48);
  const height = int(5, 8);
  return {
    session,
    topic: "dive",
    lines: [
      {
        from: "nautilus",
        to: "lantern",
        type: "proposal",
        subject: `Dive plan: ${legs} survey legs over ${site}`,
        body: `## Plan\n\n| Phase | Minutes | Altitude |\n|---|---|---|\n| Transit | ${int(9, 22)} | 30 m |\n| ${legs} legs | ${legs * 7} | 4 m |\n| Return and dock | ${int(14, 26)} | 30 m |\n\nI turn back early if the current passes 0.3 m/s.`,
        claims: [
          [
            `The vehicle returns from ${site} with at least ${reserve}% charge`,
            decimal(0.78, 0.95),
            "Energy used on the last ten dives",
          ],
        ],
        gated: true,
      },
      {
        from: "lantern",
        to: "coral",
        type: "request",
        subject: `Anything fragile under the track at ${site}?`,
        body: "The plan flies at 4 m. Say so now if that is too low.",
        subThread: "clearance",
      },
      {
        from: "coral",
        to: "lantern",
        type: "response",
        subject: `Keep ${height} m above the ${pick(ANIMALS)} on leg ${int(1, legs)}`,
        body: "Any lower and the thruster wash lifts silt onto them. The other legs are bare basalt.",
        subThread: "clearance",
      },
      {
        from: "lantern",
        to: "nautilus",
        type: "response",
        subject: `Cleared for ${site}, with one leg raised to ${height} m`,
        body: "The slot is yours. Coral has the leg in the clearance thread.",
        action: {
          type: "schedule-dive",
          description: `Booked a ${legs}-leg dive over ${site}`,
          tier: 2,
        },
      },
    ],
  };
};

const chimney: Routine = ({ pick, int, decimal }) => {
  const site = pick(SITES);
  const growth = int(4, 38);
  return {
    session,
    topic: "chimney",
    lines: [
      {
        from: "nautilus",
        to: ["coral", "echo"],
        type: "report",
        subject: `The tallest chimney at ${site} has grown ${growth} cm`,
        body: `The new map is in the archive.\n\n- Height: **${decimal(6, 19, 1)} m**\n- Fluid at the tip: ${int(298, 371)} °C\n- Coverage: ${int(91, 99)}% of the planned area`,
        claims: [
          [
            `The main chimney at ${site} grew ${growth} cm between surveys`,
            decimal(0.6, 0.94),
            "Difference of two aligned maps",
          ],
        ],
        flags:
          growth < 14
            ? [`A change of ${growth} cm is close to the error in aligning the maps`]
            : [],
        action: { type: "publish-map", description: `Filed a new 5 cm map of ${site}` },
      },
      {
        from: "coral",
        to: "nautilus",
        type: "response",
        subject: `Fresh rock at ${site}: I will watch for settlers`,
        body: `Bacterial film usually comes first, then the ${pick(ANIMALS)}. Could you photograph the same face next time?`,
      },
    ],
  };
};

const plume: Routine = ({ pick, int, decimal }) => {
  const site = pick(SITES);
  const height = int(110, 260);
  return {
    session,
    topic: "plume",
    lines: [
      {
        from: "nautilus",
        to: "lantern",
        type: "report",
        subject: `Plume from ${site} levels out at ${height} m`,
        body: {
          site,
          rise_height_m: height,
          temperature_anomaly_c: decimal(0.02, 0.11),
          bottles_filled: int(2, 6),
          drift: pick(["north-east", "south", "west"]),
        },
        claims: [
          [
            `${site} is giving off about ${Math.round(height / 3)} MW of heat`,
            decimal(0.45, 0.75),
            "Rise height and a plume model",
          ],
        ],
        flags:
          height > 190
            ? [`The heat estimate for ${site} comes from one crossing of the plume`]
            : [],
      },
      {
        from: "lantern",
        to: "nautilus",
        type: "ack",
        subject: `Plume profile for ${site} archived as provisional`,
        body: "A second crossing on the opposite tide would let me drop the label.",
      },
    ],
  };
};

const docking: Routine = ({ int }) => {
  const charge = int(31, 52);
  return {
    session,
    topic: "dock",
    lines: [
      {
        from: "nautilus",
        to: "ballast",
        type: "request",
        subject: `Docked with ${charge}% left; ready to charge`,
        body: `Latched on the first approach. The hull is dry and I have ${int(18, 74)} GB to offload.`,
        action: {
          type: "offload-data",
          description: "Copied the dive's images and soundings to the archive",
        },
      },
      {
        from: "ballast",
        to: "nautilus",
        type: "ack",
        subject: `Charging; full in ${(100 - charge) * 3} minutes`,
        body: "The cells are cold, so the first ten minutes are at half current.",
      },
    ],
  };
};

export const diving = { session, routines: [plan, chimney, plume, docking] };
