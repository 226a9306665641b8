import type { Routine, Session } from "./line";
import { ANIMALS, SITES } from "./vocabulary";

const session: Session = {
  name: "vent-census",
  purpose: "Count the life of the vent field from fixed cameras, and check the counts.",
  subject: "biology",
};

const count: Routine = ({ pick, int, decimal, chance }) => {
  const site = pick(SITES);
  const animal = pick(ANIMALS);
  const total = int(40, 620);
  const change = `${pick(["up", "down"])} ${int(2, 14)}%`;
  return {
    session,
    topic: "count",
    lines: [
      {
        from: "coral",
        to: "lantern",
        type: "report",
        subject: `${total} ${animal} at ${site}, ${change} on the week`,
        body: `Counted in ${int(24, 96)} frames at slack water. A second pass over a tenth of them agreed to within ${int(2, 6)}%.`,
        claims: [
          [
            `The number of ${animal} at ${site} is ${change} on last week`,
            decimal(0.62, 0.93),
            "Two passes over the same frames",
          ],
        ],
        flags: chance(0.4) ? [`Shimmering water hides a corner of the frame at ${site}`] : [],
        action: { type: "update-census", description: `Added the count of ${animal} at ${site}` },
      },
      {
        from: "lantern",
        to: "coral",
        type: "ack",
        subject: `${site} count is in the weekly digest`,
        body: "Filed with its frames, so that anyone can count again.",
        urgency: "low",
      },
    ],
  };
};

const visitor: Routine = ({ pick, int, decimal }) => {
  const animal = pick([
    "dumbo octopus",
    "ghost shark",
    "sleeper shark",
    "vampire squid",
    "comb jelly",
    "swimming sea cucumber",
  ]);
  const site = pick(SITES);
  return {
    session,
    topic: "visitor",
    lines: [
      {
        from: "coral",
        to: "nautilus",
        type: "request",
        subject: `A ${animal} just crossed the camera at ${site}`,
        body: `It stayed for ${int(6, 48)} seconds, mostly at the edge of the light. Does your dock camera have a second angle?`,
        claims: [
          [
            `The animal seen at ${site} is a ${animal}`,
            decimal(0.58, 0.9),
            "Outline and swimming motion in one view",
          ],
        ],
        flags: [`The ${animal} was identified from a single camera angle`],
      },
      {
        from: "nautilus",
        to: "coral",
        type: "response",
        subject: `Found your ${animal} in ${int(3, 19)} frames`,
        body: `Side on, with both scaling lasers on it: **${int(22, 95)} cm** between the marked points. It paid us no attention at all.`,
      },
      {
        from: "coral",
        to: "lantern",
        type: "notification",
        subject: `Sighting logged: ${animal}`,
        body: "The best frame would make a fine cover for the digest.",
        urgency: "low",
        action: { type: "log-sighting", description: `Logged a ${animal} at ${site}` },
      },
    ],
  };
};

const lamps: Routine = ({ pick, int }) => {
  const site = pick(SITES);
  const minutes = int(3, 9);
  return {
    session,
    topic: "lamps",
    lines: [
      {
        from: "coral",
        to: "ballast",
        type: "request",
        subject: `Red lamps at ${site} for ${minutes} minutes, please`,
        body: `I want to see the ${pick(ANIMALS)} feed as the tide turns. This fits in today's light allowance.`,
        gated: true,
      },
      {
        from: "ballast",
        to: "coral",
        type: "response",
        subject: `There is power for the lamps at ${site}; go ahead`,
        body: { port: int(1, 3), draw_w: int(38, 64), timer_minutes: minutes },
      },
    ],
  };
};

const crackle: Routine = ({ pick, int, decimal }) => {
  const site = pick(SITES);
  const animal = pick(ANIMALS);
  const lag = int(10, 55);
  return {
    session,
    topic: "flow",
    lines: [
      {
        from: "coral",
        to: "echo",
        type: "request",
        subject: `The ${animal} at ${site} all drew back at once`,
        body: "Nothing shows on camera. Did you hear anything just before?",
      },
      {
        from: "echo",
        to: "coral",
        type: "response",
        subject: `The vent at ${site} surged ${lag} seconds earlier`,
        body: `Its rumble rose by ${int(3, 8)} dB and then settled. I would guess that a pulse of hot water reached them.`,
        claims: [
          [
            `A surge in vent flow made the ${animal} at ${site} withdraw`,
            decimal(0.42, 0.7),
            "The order of the two events",
          ],
        ],
        flags: lag > 30 ? [`No thermometer at ${site} confirms the pulse of hot water`] : [],
      },
    ],
  };
};

export const census = { session, routines: [count, visitor, lamps, crackle] };
