import type { Generation } from "@/demo/folder/schema";
import type { Subject } from "./vocabulary";

export const AGENT_IDS = ["lantern", "echo", "nautilus", "coral", "ballast"] as const;
export type AgentId = (typeof AGENT_IDS)[number];

export interface Agent {
  role: string;
  description: string;
  subject: Subject;
  generation: Generation;
  /** 0 is unlimited. */
  cutoff: number;
  skills: string[];
  bigFive: [o: number, c: number, e: number, a: number, n: number];
}

export const STATION = "Halcyon Deep";

export const AGENTS: Record<AgentId, Agent> = {
  lantern: {
    role: "coordinator",
    description: `Keeps the schedule, the archive and the shore link of ${STATION}, a fictional observatory 2,900 m down.`,
    subject: "governance",
    generation: "newer",
    cutoff: 0,
    skills: ["Scheduling", "Data releases", "Consensus"],
    bigFive: [0.62, 0.9, 0.74, 0.8, 0.22],
  },
  echo: {
    role: "acoustics",
    description: "Listens through six hydrophones for whales, earthquakes and passing ships.",
    subject: "acoustics",
    generation: "newer",
    cutoff: 60,
    skills: ["Call detection", "Earthquake location", "Noise budgets"],
    bigFive: [0.78, 0.82, 0.3, 0.66, 0.41],
  },
  nautilus: {
    role: "survey pilot",
    description: "Plans and flies the survey vehicle, and maps the vent field after each dive.",
    subject: "geology",
    generation: "newer",
    cutoff: 50,
    skills: ["Dive planning", "Bathymetry", "Water sampling"],
    bigFive: [0.91, 0.64, 0.83, 0.55, 0.28],
  },
  coral: {
    role: "biologist",
    description: "Counts and names what the cameras see, and speaks up for what they disturb.",
    subject: "biology",
    generation: "newer",
    cutoff: 40,
    skills: ["Species identification", "Time-lapse census", "Light budgets"],
    bigFive: [0.86, 0.76, 0.52, 0.88, 0.47],
  },
  ballast: {
    role: "station engineer",
    description: "Looks after power, cables and moorings. The oldest agent on the station.",
    subject: "engineering",
    generation: "older",
    cutoff: 25,
    skills: ["Load scheduling", "Fault isolation", "Mooring watch"],
    bigFive: [0.34, 0.95, 0.26, 0.58, 0.63],
  },
};

export function hostOf(agent: AgentId): string {
  return `${agent}.halcyon-deep.example`;
}
