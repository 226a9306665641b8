import type { Routine, Session } from "./line";
import { SITES } from "./vocabulary";

const session: Session = {
  name: "listening-watch",
  purpose: "What the hydrophone array hears, and what the station should do about it.",
  subject: "acoustics",
};

const whales: Routine = ({ pick, int, decimal }) => {
  const [whale, sound] = pick([
    ["Fin whale", "20 Hz pulses"],
    ["Blue whale", "long paired moans"],
    ["Sperm whale", "foraging clicks"],
    ["Beaked whale", "upswept clicks"],
    ["Humpback", "song phrases"],
  ] as const);
  const bearing = int(10, 350);
  const range = int(3, 28);
  const hold = pick([20, 30, 45]);
  return {
    session,
    topic: "whale",
    lines: [
      {
        from: "echo",
        to: ["nautilus", "coral"],
        type: "observation",
        subject: `${whale} on bearing ${bearing}°, about ${range} km out`,
        body: `I have ${int(14, 90)} ${sound} on ${int(4, 6)} of six hydrophones, and the bearing is drifting slowly ${pick(["north", "south", "east", "west"])}.\n\nPlease keep the **mapping sonar off** for ${hold} minutes.`,
        claims: [
          [
            `A ${whale.toLowerCase()} passed within ${range + 2} km of the array`,
            decimal(0.72, 0.96),
            "Arrival times across the array",
          ],
        ],
        flags:
          range > 18 ? [`The ${range} km range rests on last month's sound-speed profile`] : [],
      },
      {
        from: "nautilus",
        to: "echo",
        type: "ack",
        subject: `Sonar off for ${hold} minutes; flying on cameras`,
        body: "Understood. I will fly the photo legs first and map on the way home.",
      },
    ],
  };
};

const tremor: Routine = ({ pick, int, decimal }) => {
  const site = pick(SITES);
  const count = int(5, 41);
  const magnitude = decimal(0.8, 2.7, 1);
  return {
    session,
    topic: "tremor",
    lines: [
      {
        from: "echo",
        to: ["ballast", "lantern"],
        type: "observation",
        subject: `${count} small earthquakes under ${site}, largest M${magnitude}`,
        body: {
          site,
          events: count,
          largest_magnitude: magnitude,
          depth_km: decimal(1.1, 3.4, 1),
          trend: "fading",
        },
        claims: [
          [
            `The swarm under ${site} is rock cooling and cracking, not magma moving`,
            decimal(0.55, 0.85),
            "Short, sharp onsets and no harmonic tremor",
          ],
        ],
        flags: count > 25 ? [`Depths under ${site} use a single-layer velocity model`] : [],
      },
      {
        from: "ballast",
        to: "echo",
        type: "response",
        subject: `Nothing moved at ${site}`,
        body: `Tilt changed by ${decimal(0.01, 0.08)}°, which is inside the tide's daily swing. Cable tension is steady.`,
      },
    ],
  };
};

const hum: Routine = ({ pick, int, decimal }) => {
  const hertz = int(48, 410);
  const unit = int(1, 6);
  const source = pick(["sampler pump", "dock charger", "camera wiper", "cooling pump"]);
  return {
    session,
    topic: "tone",
    lines: [
      {
        from: "echo",
        to: "ballast",
        type: "request",
        subject: `Is the ${hertz} Hz tone on H${unit} one of ours?`,
        body: `It began ${int(8, 50)} minutes ago and is far too steady to be alive. What did you switch on?`,
        gated: true,
      },
      {
        from: "ballast",
        to: "echo",
        type: "response",
        subject: `Yes, that tone is the ${source}`,
        body: `The start time matches my switching log to ${int(1, 4)} s. It will stop within the hour.`,
        claims: [
          [
            `The ${hertz} Hz tone on H${unit} comes from the ${source}`,
            decimal(0.88, 0.99),
            "Switching log",
          ],
        ],
      },
      {
        from: "echo",
        to: "ballast",
        type: "ack",
        subject: `${hertz} Hz added to the self-noise catalogue`,
        body: "The detector will ignore it from now on. The raw recording is untouched.",
        urgency: "low",
        action: {
          type: "update-filter",
          description: `Masked ${hertz} Hz on H${unit} in the call detector`,
        },
      },
    ],
  };
};

const ship: Routine = ({ pick, int }) => {
  const vessel = pick(["container ship", "trawler", "tanker", "cable ship", "bulk carrier"]);
  const minutes = int(18, 75);
  return {
    session,
    topic: "ship",
    lines: [
      {
        from: "echo",
        to: "lantern",
        type: "notification",
        subject: `A passing ${vessel} masked ${minutes} minutes of the low band`,
        body: `Noise below 100 Hz rose by ${int(9, 24)} dB. Please file this as **not listened**, which is not the same as silent.`,
        urgency: "low",
      },
      {
        from: "lantern",
        to: "echo",
        type: "ack",
        subject: `${minutes}-minute gap marked in the archive`,
        body: "The call rate for today now leaves that window out of its denominator.",
        urgency: "low",
        action: {
          type: "annotate-archive",
          description: `Marked ${minutes} minutes of audio as masked by a ${vessel}`,
        },
      },
    ],
  };
};

export const listening = { session, routines: [whales, tremor, hum, ship] };
