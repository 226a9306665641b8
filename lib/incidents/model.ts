import { z } from "zod";
import { text } from "@/lib/model/base";
import { RecordRef } from "@/lib/model/record";
import { GivenTime } from "@/lib/time/moment";

/** The body of `POST /api/v1/incidents`. */
export const IncidentBody = z.object({
  title: z.string().trim().min(1).max(200),
  at: GivenTime,
  endedAt: GivenTime,
  agents: z
    .array(z.string().trim().min(1).max(200))
    .max(100)
    .default([])
    .describe("None means the whole mesh."),
});
export type IncidentBody = z.infer<typeof IncidentBody>;

/** An incident as it was when an operator acted on it, used to match the note to it later. */
export const NotedIncident = z.object({
  id: z.string(),
  type: z.string(),
  title: z.string(),
  agents: z.array(z.string()),
  at: z.string(),
  lastAt: z.string(),
});
export type NotedIncident = z.infer<typeof NotedIncident>;

export const IncidentChange = z.enum(["open", "acknowledge", "note"]);

export interface IncidentNote {
  incident: NotedIncident;
  change: z.infer<typeof IncidentChange>;
  note: string | null;
  by: string;
  at: string;
}

export const TimelineSort = z.enum(["failed run", "run", "halt", "message", "command"]);
export type TimelineSort = z.infer<typeof TimelineSort>;

/** What happened during an incident and shortly around it, with repeats as one entry. */
export const IncidentTimeline = z.object({
  entries: z.array(
    z.object({
      sort: TimelineSort,
      text: z.string(),
      agent: text,
      at: z.string(),
      lastAt: z.string(),
      count: z.number(),
      /** The first of the repeats. */
      record: RecordRef,
    }),
  ),
  stepMs: z.number(),
  /** The events of each sort in each period, in the order of `TimelineSort`. */
  buckets: z.array(z.object({ at: z.string(), counts: z.array(z.number()) })),
  /** What is left out, as sentences. */
  omissions: z.array(z.string()),
});
export type IncidentTimeline = z.infer<typeof IncidentTimeline>;
