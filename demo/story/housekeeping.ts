import type { Routine, Session } from "./line";

const session: Session = {
  name: "station-keeping",
  purpose: "Power, clocks, moorings and the link to shore.",
  subject: "engineering",
};

const power: Routine = ({ int, decimal }) => {
  const instruments = int(1180, 1520);
  const dock = int(200, 900);
  const spare = 3200 - instruments - dock;
  return {
    session,
    topic: "power",
    lines: [
      {
        from: "ballast",
        to: "lantern",
        type: "status-report",
        subject: `Power is steady, with ${spare} W to spare`,
        body: {
          bus_volts: decimal(373, 377, 1),
          load_w: { instruments, dock },
          spare_w: spare,
          housing_c: decimal(6, 9, 1),
        },
        claims: [
          [
            `The station has ${spare} W of headroom`,
            decimal(0.95, 0.99),
            "Read from the bus meter",
          ],
        ],
        urgency: "low",
        action: { type: "balance-load", description: `Set the dock charger to ${dock} W` },
      },
    ],
  };
};

const current: Routine = ({ pick, int, decimal }) => {
  const speed = decimal(0.16, 0.29);
  const mooring = pick(["north", "south", "east"]);
  return {
    session,
    topic: "current",
    lines: [
      {
        from: "ballast",
        to: ["echo", "nautilus"],
        type: "advisory",
        subject: `Bottom current is up to ${speed} m/s`,
        body: `The ${mooring} mooring is leaning ${int(3, 9)}°. It should ease after the tide turns.`,
        claims: [
          [
            `The current at the ${mooring} mooring stays under 0.3 m/s on this tide`,
            decimal(0.68, 0.9),
            "Tide model and the last six hours",
          ],
        ],
      },
      {
        from: "echo",
        to: "ballast",
        type: "ack",
        subject: `Bearings corrected for the lean of the ${mooring} mooring`,
        body: `The top hydrophone has moved about ${int(4, 14)} m. Thank you for the warning.`,
        action: {
          type: "recalibrate",
          description: `Updated hydrophone positions on the ${mooring} mooring`,
        },
      },
    ],
  };
};

const upload: Routine = ({ int }) => {
  const gigabytes = int(22, 180);
  return {
    session,
    topic: "upload",
    lines: [
      {
        from: "lantern",
        to: ["echo", "coral"],
        type: "notification",
        subject: `${gigabytes} GB reached shore, checksums matching`,
        body: `All ${int(140, 2300)} files were read back from the shore archive. You may free your local copies.`,
        action: {
          type: "sync-archive",
          description: `Sent ${gigabytes} GB to shore and read it back`,
        },
      },
      {
        from: "coral",
        to: "lantern",
        type: "ack",
        subject: `Camera store is down to ${int(18, 46)}% full`,
        body: "I kept the frames that an open flag still refers to.",
        urgency: "low",
      },
    ],
  };
};

const clock: Routine = ({ int, decimal }) => {
  const drift = int(12, 140);
  const unit = int(1, 6);
  return {
    session,
    topic: "clock",
    lines: [
      {
        from: "lantern",
        to: "echo",
        type: "request",
        subject: `The clock on H${unit} is ${drift} µs ahead of shore`,
        body: "Shall I slew it now, or are you in the middle of a track?",
        claims: [
          [
            `The clock on H${unit} has drifted by ${drift} µs`,
            decimal(0.9, 0.99),
            "Round trips to the shore clock",
          ],
        ],
      },
      {
        from: "echo",
        to: "lantern",
        type: "response",
        subject: `H${unit} is idle: slew it now`,
        body: "Gently, please. A step would look like an earthquake.",
      },
    ],
  };
};

export const housekeeping = { session, routines: [power, current, upload, clock] };
