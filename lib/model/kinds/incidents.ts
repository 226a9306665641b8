import { z } from "zod";
import { Base, number, text } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import { filledByTable, type KindDefinition } from "@/lib/model/definition";
import { countTag, plainTag, recurrenceTag, stateTag, tagIf } from "@/lib/model/tags";
import { counted } from "@/lib/text/words";
import { spanInWords } from "@/lib/time/moment";

/** For each type of incident with a span: what its `count` counts. */
const COUNTED = {
  "failed-runs": "failed run",
  "halt-loop": "halt",
  backlog: "message",
  "cost-jump": "run",
  silence: null,
  "broken-invariant": "violation",
  manual: null,
};
export type IncidentType = keyof typeof COUNTED;

/** Errors that are the same once their ids and numbers are left out. */
export const Cause = z.object({
  text: z.string(),
  count: z.number(),
  /** The runs were refused and never started, so this is an effect of another cause. */
  refusal: z.boolean(),
});
export type Cause = z.infer<typeof Cause>;

/** What an incident has if Compositor detected it, or an operator opened it. `at` is its start. */
export const IncidentSpan = z.object({
  detected: z.boolean(),
  /** Null while it goes on. */
  endedAt: text,
  /** Its latest event so far. */
  lastAt: z.string(),
  agents: z.array(z.string()),
  count: z.number(),
  /** The commonest first, and refusals last. */
  causes: z.array(Cause),
  /** The earliest error that was not a refusal. */
  firstCause: text,
  /** What the agents' runs cost meanwhile, in their own unit and in dollars. */
  cost: number,
  costUsd: number,
  /** The interval between the starts of this and similar incidents, if that is regular. */
  recursEveryMs: number,
  acknowledgedBy: text,
  notes: z.array(z.object({ by: z.string(), at: z.string(), text: z.string() })),
});
export type IncidentSpan = z.infer<typeof IncidentSpan>;

export const Incident = Base.extend({
  kind: z.literal("incidents"),
  type: text,
  severity: text,
  description: text,
  tool: text,
  recurrence: number,
  graduatedTo: text,
  ...IncidentSpan.partial().shape,
});
export type Incident = z.infer<typeof Incident>;

export type SpannedIncident = Incident & IncidentSpan & { at: string };

export function hasSpan(incident: Incident): incident is SpannedIncident {
  return incident.lastAt !== undefined;
}

export function countedIn({ type }: Incident): string | null {
  return Object.entries(COUNTED).find(([name]) => name === type)?.[1] ?? null;
}

export function recurrenceInWords(everyMs: number): string {
  // `spanInWords` rounds down, so 5% is added to the interval: 5.9 hours then reads as 6.
  return `recurs about every ${spanInWords(1.05 * everyMs)}`;
}

/** How often it happened and why, in one line. */
export function incidentInWords(incident: SpannedIncident): string {
  const { at, lastAt, endedAt, count, causes, recursEveryMs } = incident;
  const noun = countedIn(incident);
  const span = spanInWords(Date.parse(endedAt ?? lastAt) - Date.parse(at));
  return [
    noun
      ? `${counted(count, noun)}${count > 1 ? ` in ${span}` : ""}.`
      : endedAt && `It lasted ${span}.`,
    recursEveryMs && `It ${recurrenceInWords(recursEveryMs)}.`,
    causes[0] && `Top cause: ${causes[0].text}`,
  ]
    .filter(Boolean)
    .join(" ");
}

export const incidentsKind: KindDefinition<typeof Incident> = {
  schema: Incident,
  home: "/operations/incidents",
  about:
    "Problems that Compositor detected or an operator recorded, and mistakes that an agent caught itself making.",
  fills: `This fills with bursts of failed runs, halt loops, growing backlogs, jumps in cost, silences and broken invariants. ${filledByTable("engineering_incidents").replace("This fills", "It also fills")}`,
  inRange: "Those that began in the time range. One that began earlier may have gone on in it.",
  noun: ["incident", "incidents"],
  title: (incident) => incident.description ?? incident.type ?? "Incident",
  columns: {
    ...fields({ text: ["type", "severity"], number: ["recurrence"] }),
    detected: { type: "boolean", of: ({ detected }) => detected ?? false },
    open: { type: "boolean", of: ({ endedAt }) => endedAt === null },
  },
  sort: "-at",
  row: (incident) => ({
    detail: hasSpan(incident) ? incidentInWords(incident) : null,
    tags: [
      tagIf(incident.endedAt === null, "going on", "bad"),
      hasSpan(incident) ? null : stateTag(incident.severity),
      plainTag(incident.type),
      recurrenceTag(incident.recurrence),
      plainTag(incident.acknowledgedBy ? `acknowledged by ${incident.acknowledgedBy}` : null),
      countTag(incident.notes?.length ?? null, "note", "lilac"),
    ],
  }),
};
