import { z } from "zod";
import { NoteBody } from "@/lib/api/commands";
import { MonitorBody, PinBody, SilenceBody } from "@/lib/api/pins";
import { IncidentBody, IncidentTimeline } from "@/lib/incidents/model";
import { REPORT_FORMATS } from "@/lib/incidents/report";
import { Incident } from "@/lib/model/kinds/incidents";
import { Pin } from "@/lib/model/kinds/pins";
import type { Routes } from "./route";

export const INCIDENT_ROUTES = {
  "POST incidents": {
    summary: "Open an incident for a period of time",
    access: "operator",
    body: IncidentBody,
    status: 201,
    answer: Incident,
  },
  "GET incidents/{id}/timeline": {
    summary: "Runs, messages, verdicts and pauses around an incident",
    answer: IncidentTimeline,
  },
  "GET incidents/{id}/report": {
    summary: "Download an incident's post-mortem",
    query: ["format"],
    answer: { media: Object.values(REPORT_FORMATS).map(({ type }) => type) },
  },
  "POST incidents/{id}/acknowledgement": {
    summary: "Acknowledge an incident",
    access: "operator",
    body: z.object({}).prefault({}),
    answer: Incident,
  },
  "POST incidents/{id}/notes": {
    summary: "Add a note to an incident",
    access: "operator",
    body: NoteBody,
    answer: Incident,
  },
  "POST pins": {
    summary: "Pin a query or a list to Pulse",
    access: "researcher",
    body: PinBody,
    status: 201,
    answer: Pin,
  },
  "DELETE pins/{id}": {
    summary: "Remove a pin, with its monitor",
    access: "researcher",
    answer: null,
  },
  "POST pins/{id}/monitor": {
    summary: "Set or stop a pin's monitor",
    access: "operator",
    body: MonitorBody,
    answer: Pin,
  },
  "POST pins/{id}/silence": {
    summary: "Silence a monitor for a while",
    access: "operator",
    body: SilenceBody,
    answer: Pin,
  },
} satisfies Routes;
