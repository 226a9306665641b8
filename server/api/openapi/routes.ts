import { z } from "zod";
import type { Role } from "@/lib/api/access";
import * as commands from "@/lib/api/commands";
import * as reporting from "@/lib/api/reporting";
import { ROW_FORMATS } from "@/lib/api/row-formats";
import { LINEAGE_FORMATS } from "@/lib/lineage/formats/formats";
import { Review } from "@/lib/lineage/model";
import { type Kind, MeshRecord } from "@/lib/model/record";
import { columnsOf, commonColumns, entryOf, KINDS } from "@/lib/records/catalogue";
import {
  ListedQuery,
  SavedQuery,
  SaveQueryBody,
  SqlExportRequest,
  SqlRequest,
} from "@/lib/sql/model";
import { ScoringBody } from "@/server/research/psq-service";
import * as answers from "./answers";

export interface Operation {
  /** `METHOD PATH`, with the path under `/api/v1/` unless it starts with a slash. */
  route: string;
  summary: string;
  /** The least role. With none, whoever may read. */
  role?: Role | "anyone";
  query?: string[];
  body?: z.ZodType;
  status?: number;
  /** Several schemas hold all at once. Null is an answer with no body. */
  answer: z.ZodType | z.ZodType[] | { media: string[] } | null;
}

type More = Omit<Operation, "route" | "summary" | "answer">;

function operation(
  route: string,
  summary: string,
  answer: Operation["answer"],
  more: More = {},
): Operation {
  return { route, summary, answer, ...more };
}

export function schemaOf(kind: Kind): z.ZodType {
  return MeshRecord.options.find(({ shape }) => shape.kind.value === kind) ?? MeshRecord;
}

const { listOf, pageOf, ForPanels } = answers;
const PAGING = ["q", "exact", "sort", "limit", "cursor"];
const rows = { media: Object.values(ROW_FORMATS) };
const role = "researcher";

function command(path: string, summary: string, kind: Kind, body: z.ZodType): Operation {
  const answer = [schemaOf(kind), answers.Receipt];
  return operation(`POST ${kind}/{id}/${path}`, summary, answer, { role: "operator", body });
}

const RECORDS = [
  ...KINDS.flatMap((kind) => {
    const [one, many] = entryOf(kind).noun;
    const query = [...PAGING, ...columnsOf(kind).keys()];
    return [
      operation(`GET ${kind}`, `List ${many}`, pageOf(schemaOf(kind)), { query }),
      operation(`GET ${kind}/{id}`, `One ${one}, with its links`, [schemaOf(kind), answers.Detail]),
    ];
  }),
  ...["activity", "records"].map((list) =>
    operation(`GET ${list}`, "List records of several kinds", pageOf(MeshRecord), {
      query: [...PAGING, ...Object.keys(commonColumns)],
    }),
  ),
  operation("GET {list}/{id}/whole", "One record, with nothing cut", [MeshRecord, answers.Whole]),
  operation(
    "POST {list}/{id}/reveal",
    "One record with its secrets, which is audited",
    [MeshRecord, answers.Whole],
    { role: "operator", body: commands.RevealBody },
  ),
  operation("GET export/{list}", "Download a list, under its filters", rows, {
    query: ["format", "q", "audience"],
  }),
];

const READING = [
  operation(
    "GET /api/health",
    "Whether every source has been read once",
    z.object({ ready: z.boolean(), version: z.string() }),
    { role: "anyone" },
  ),
  operation("GET /metrics", "Metrics for Prometheus", { media: ["text/plain"] }, { role }),
  operation("GET openapi.json", "This document", z.looseObject({ openapi: z.string() })),
  operation("GET summary", "All that panels show besides lists", answers.Snapshot, {
    query: ["audience"],
  }),
  operation(
    "GET events",
    "Every change, as server-sent events",
    { media: ["text/event-stream"] },
    { query: ["after", "once"] },
  ),
  operation(
    "GET changes",
    "The events since a position",
    z.object({ events: z.array(z.looseObject({ type: z.string() })) }),
    { query: ["after"] },
  ),
  operation("GET search", "Search every kind of record", answers.SearchAnswer, {
    query: ["q", "limit", "cursor"],
  }),
  operation("GET debt", "Open epistemic debt", answers.DebtAnswer, { query: ["limit"] }),
  operation(
    "GET breakdown",
    "Count a list's records by a column",
    listOf(
      z.object({
        value: z.union([z.string(), z.number(), z.boolean(), z.null()]),
        count: z.number(),
      }),
    ),
    { query: ["list", "by"] },
  ),
  operation("GET series", "Count a list's records over time", answers.Ranges, { query: ["list"] }),
  operation("GET traffic", "Messages over time", answers.Ranges, { query: ["agent"] }),
  operation("GET history", "When Compositor was watching", answers.CoverageAnswer),
  operation("GET history/as-of", "The mesh at a past moment", ForPanels, { query: ["at"] }),
  operation("GET history/since", "What has happened since a moment", answers.DigestAnswer, {
    query: ["at"],
  }),
  operation("GET history/changes", "Observed changes of state", answers.TransitionsAnswer, {
    role,
    query: ["kind", "id", "agent", "at.from", "at.below", "limit", "cursor"],
  }),
  operation(
    "GET statistics/calibration",
    "Stated confidence against verification",
    listOf(ForPanels),
  ),
  operation("GET statistics/debt", "Debt over time", ForPanels),
  operation("GET statistics/predictions", "Hit rates of predictions", ForPanels),
  operation("GET behaviour", "Patterns in agents' behaviour", ForPanels),
  operation("GET companions", "The settings of companion services", ForPanels),
  operation("GET diagnostics", "Run a diagnostic", ForPanels, {
    role,
    query: ["level", "subsystem"],
  }),
];

const RESEARCH = [
  operation("GET lineage", "A decision's lineage, or the whole graph", answers.Lineage, {
    query: ["decision", "agent"],
  }),
  operation(
    "GET lineage/ranking",
    "Decisions by how much rests on unverified ground",
    listOf(ForPanels),
  ),
  operation(
    "GET lineage/export",
    "Download a lineage",
    { media: Object.values(LINEAGE_FORMATS).map(({ type }) => type) },
    { query: ["decision", "agent", "format"] },
  ),
  operation("POST lineage/reviews", "Review a link", answers.ReviewAnswer, { role, body: Review }),
  operation("POST sql", "Run a read-only query", answers.SqlAnswer, { role, body: SqlRequest }),
  operation("POST sql/export", "Download a query's rows", rows, { role, body: SqlExportRequest }),
  operation(
    "GET sql/databases",
    "The databases that can be queried",
    listOf(z.object({ agent: z.string(), path: z.string() })),
    { role },
  ),
  operation("GET sql/schema", "Tables and their columns", listOf(answers.Table), {
    role,
    query: ["agent", "database"],
  }),
  operation("GET sql/saved", "Saved queries", listOf(ListedQuery), { role }),
  operation("POST sql/saved", "Save a query", SavedQuery, { role, body: SaveQueryBody }),
  operation("DELETE sql/saved", "Remove a saved query", null, { role, query: ["name"] }),
  operation("POST psq-scoring", "Have the PSQ service score a text", ForPanels, {
    role: "operator",
    body: ScoringBody,
  }),
];

const CONTROL = [
  ...["approvals", "rounds"].map((kind) =>
    operation(`GET ${kind}/{id}/plan`, "What a verdict would write", answers.PlanAnswer, {
      role,
      query: ["verdict", "reason"],
    }),
  ),
  command("decision", "Give a verdict", "approvals", commands.DecisionBody),
  command("override", "Override a consensus round", "rounds", commands.OverrideBody),
  command("change", "Change a budget", "budgets", commands.BudgetBody),
  command("resolution", "Resolve a flag", "flags", commands.NoteBody),
  command("verification", "Verify a claim", "claims", commands.NoteBody),
  command("abandonment", "Give up a delivery", "deliveries", commands.NoteBody),
  command("retry", "Send a delivery again that was given up", "deliveries", z.object({})),
  operation("GET breaker", "What is paused", answers.Breaker, { role, query: ["agent"] }),
  operation("POST breaker", "Pause or resume", [answers.Breaker, answers.Receipt], {
    role: "operator",
    body: commands.BreakerBody,
  }),
  operation("GET hosts", "The hosts of a cluster", listOf(commands.Host), { role }),
];

const ACCESS = [
  operation("GET session", "Who is asking", answers.CallerAnswer),
  operation("POST session", "Sign a browser in", null, {
    role: "anyone",
    body: commands.SignInBody,
  }),
  operation("DELETE session", "Sign a browser out", null, { role: "viewer" }),
  operation("GET keys", "The named keys", listOf(answers.Key), { role: "operator" }),
  operation("POST keys", "Make a key", commands.KeyBody.extend({ key: z.string() }), {
    role: "operator",
    body: commands.KeyBody,
    status: 201,
  }),
  operation("DELETE keys/{name}", "Revoke a key", null, { role: "operator" }),
  operation(
    "GET public-key",
    "The key that signs verdicts",
    z.object({ algorithm: z.literal("ed25519"), keyId: z.string(), publicKey: z.string() }),
  ),
  operation("GET audit/verification", "Check the audit chain", answers.ChainCheck, { role }),
  operation(
    "GET audit/chain",
    "Download the audit chain",
    { media: [ROW_FORMATS.ndjson] },
    { role },
  ),
];

const AGENTS = [
  operation("POST agent/messages", "Post a message", reporting.Posted, {
    body: reporting.MessageBody,
    status: 201,
  }),
  operation("POST agent/heartbeat", "Say that the agent is alive", reporting.Standing, {
    body: reporting.HeartbeatBody,
  }),
  operation("POST agent/requests", "Ask for approval", reporting.RequestState, {
    body: reporting.RequestBody,
    status: 201,
    query: ["wait"],
  }),
  operation("GET agent/requests/{id}", "Wait for the verdict", reporting.RequestState, {
    query: ["wait"],
  }),
].map((each): Operation => ({ ...each, role: "reporter" }));

/** Every route but `/mcp`, which describes itself, by its tag. */
export const OPERATIONS: Record<string, Operation[]> = {
  Records: RECORDS,
  Reading: READING,
  Research: RESEARCH,
  Control: CONTROL,
  Access: ACCESS,
  Agents: AGENTS,
};
