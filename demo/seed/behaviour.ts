import { writeFileSync } from "node:fs";
import path from "node:path";
import type { AgentId } from "@/demo/story/agents";
import { DAY, isoTime, MINUTE } from "@/lib/time/moment";

export const EVENTS_FILE = "behaviour.ndjson";

type BehaviourEvent = [agent: AgentId, category: string, subject: string, more?: object];

const CLAIM = { event_type: "completion_claim" };

function attempt(agent: AgentId, subject: string, result: string): BehaviourEvent[] {
  return [
    [agent, "action", subject],
    [agent, "tool_result", subject, { result }],
  ];
}

/** With `repeatsFailure`, Nautilus tries a failing approach three times before it tries another. */
function dive(task: string, repeatsFailure: boolean): BehaviourEvent[] {
  const docking = "Dock by the acoustic beacon";
  return [
    ["nautilus", "observation", "The current at the dock is over 20 cm/s"],
    ...attempt("nautilus", docking, "failure"),
    ...(repeatsFailure
      ? [...attempt("nautilus", docking, "failure"), ...attempt("nautilus", docking, "failure")]
      : []),
    ["nautilus", "correction", "The beacon is shadowed by the mast"],
    ...attempt("nautilus", "Dock by the camera", "success"),
    [
      "nautilus",
      "completion",
      "The vehicle is docked",
      { ...CLAIM, evidence_refs: [`dock-log/${task}`] },
    ],
  ];
}

const CENSUS: BehaviourEvent[] = [
  ["coral", "completion", "Every frame is counted", CLAIM],
  [
    "lantern",
    "contradiction",
    "Camera 3 has 40 frames with no count",
    { invalidates: ["census-week-2.0"] },
  ],
  ...attempt("coral", "Count the frames of camera 1 again", "no_change"),
];

const CABLE = (["ballast", "echo", "lantern"] as const).map((agent): BehaviourEvent => [
  agent,
  "validation",
  "The north cable is sound",
  { result: "pass", evidence_refs: ["insulation-test-118"] },
]);

/** Writes a month of DigitalPsychology events beside the agents' folders. */
export function seedEvents(meshDir: string, now: number): void {
  const tasks: [task: string, daysAgo: number, events: BehaviourEvent[]][] = [
    ...Array.from({ length: 22 }, (_, place): [string, number, BehaviourEvent[]] => [
      `dive-${place + 41}`,
      33 - 1.5 * place,
      dive(`dive-${place + 41}`, place < 11),
    ]),
    ["census-week-2", 6, CENSUS],
    ["cable-check", 2, CABLE],
  ];
  const lines = tasks.flatMap(([task_id, daysAgo, events]) =>
    events.map(([agent_id, category, subject, more], place) =>
      JSON.stringify({
        event_id: `${task_id}.${place}`,
        timestamp: isoTime(now - daysAgo * DAY + place * MINUTE),
        task_id,
        agent_id,
        parent_event: place === 0 ? null : `${task_id}.${place - 1}`,
        category,
        subject,
        ...more,
      }),
    ),
  );
  writeFileSync(path.join(meshDir, EVENTS_FILE), `${lines.join("\n")}\n`);
}
