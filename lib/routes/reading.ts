import { z } from "zod";
import { Behaviour } from "@/lib/behaviour/model";
import { DiagnosticReport } from "@/lib/diagnostics/model";
import { AsOf, Coverage, Digest, Transitions } from "@/lib/history/model";
import { ValueCount } from "@/lib/list/query";
import { LiveEvent, Snapshot } from "@/lib/live/events";
import { Debt, Ranges, Summary } from "@/lib/live/summary";
import { SearchResults } from "@/lib/search/model";
import { Calibration } from "@/lib/statistics/calibration";
import { DebtCurve } from "@/lib/statistics/debt-curve";
import { PredictionRecord } from "@/lib/statistics/predictions";
import { itemsOf, type Routes } from "./route";

export const READING_ROUTES = {
  "GET /api/health": {
    summary: "Whether every source has been read once",
    access: "anyone",
    answer: z.object({ ready: z.boolean(), version: z.string() }),
  },
  "GET /metrics": {
    summary: "Metrics for Prometheus",
    access: "private",
    answer: { media: ["text/plain"] },
  },
  "GET openapi.json": { summary: "This document", answer: z.looseObject({ openapi: z.string() }) },
  "GET summary": {
    summary: "All that panels show besides lists",
    query: ["audience"],
    answer: Snapshot,
  },
  "GET events": {
    summary: "Every change, as server-sent events",
    query: ["after", "once"],
    answer: { media: ["text/event-stream"] },
  },
  "GET changes": {
    summary: "The events since a position",
    query: ["after"],
    answer: z.object({ events: z.array(LiveEvent) }),
  },
  "GET search": {
    summary: "Search every kind of record",
    query: ["q", "limit", "cursor"],
    answer: SearchResults,
  },
  "GET debt": { summary: "Open epistemic debt", query: ["limit"], answer: Debt },
  "GET breakdown": {
    summary: "Count a list's records by a column",
    query: ["list", "by"],
    answer: itemsOf(ValueCount),
  },
  "GET series": { summary: "Count a list's records over time", query: ["list"], answer: Ranges },
  "GET traffic": { summary: "Messages over time", query: ["agent", "until"], answer: Ranges },
  "GET history": { summary: "When Compositor was watching", answer: Coverage },
  "GET history/as-of": { summary: "The mesh at a past moment", query: ["at"], answer: AsOf },
  "GET history/since": {
    summary: "What has happened since a moment",
    query: ["at"],
    answer: Digest,
  },
  "GET history/changes": {
    summary: "Observed changes of state",
    access: "private",
    query: ["kind", "id", "agent", "at.from", "at.below", "limit", "cursor"],
    answer: Transitions,
  },
  "GET statistics/calibration": {
    summary: "Stated confidence against verification",
    answer: itemsOf(Calibration),
  },
  "GET statistics/debt": {
    summary: "Debt over time",
    query: ["at.from", "at.below"],
    answer: DebtCurve,
  },
  "GET statistics/runs": {
    summary: "Model runs and their cost, under the list's filters",
    query: ["agent"],
    answer: Summary.pick({ cost: true, runs: true }),
  },
  "GET statistics/predictions": { summary: "Hit rates of predictions", answer: PredictionRecord },
  "GET behaviour": {
    summary: "Patterns in agents' behaviour",
    query: ["finding", "whole"],
    answer: Behaviour,
  },
  "GET companions": {
    summary: "The settings of companion services",
    answer: z.object({ tokensPerCall: z.number(), psqConnected: z.boolean() }),
  },
  "GET diagnostics": {
    summary: "Run a diagnostic",
    access: "private",
    query: ["level", "subsystem"],
    answer: DiagnosticReport,
  },
} satisfies Routes;
