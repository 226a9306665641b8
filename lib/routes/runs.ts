import { CheckAnswer, CheckBody, HoldBody, WordsBody } from "@/lib/api/hook";
import { Posted } from "@/lib/api/reporting";
import { Rule } from "@/lib/model/kinds/rules";
import { RequestRulePreview, RuleBody, RulePreview } from "@/lib/rules/model";
import { RunTimeline, Usage, WritingCall } from "@/lib/runs/model";
import { itemsOf, type Routes } from "./route";

const OTLP_ANSWER = { media: ["application/json", "application/x-protobuf"] };

export const RUN_ROUTES = {
  "GET usage": {
    summary: "Model calls, tokens and dollars. Grouping by prompt takes a researcher's key.",
    access: "private",
    query: ["by", "agent", "at.from", "at.below"],
    answer: Usage,
  },
  "GET runs/{id}/timeline": {
    summary: "A run's steps, from its transcript",
    access: "researcher",
    answer: RunTimeline,
  },
  "GET {list}/{id}/tool-calls": {
    summary: "The tool calls that wrote a message, a claim or a decision",
    access: "private",
    answer: itemsOf(WritingCall),
  },
  "POST runs/{id}/words": {
    summary: "Send words into a live run, at its next tool call",
    access: "operator",
    body: WordsBody,
    answer: null,
  },
  "POST rules": {
    summary: "Add a rule",
    access: "operator",
    body: RuleBody,
    status: 201,
    answer: Rule,
  },
  "DELETE rules/{id}": { summary: "Remove a rule", access: "operator", answer: null },
  "GET rules/preview": {
    summary: "The past tool calls that a rule would have caught",
    access: "researcher",
    query: ["tool", "pattern", "agent"],
    answer: RulePreview,
  },
  "GET rules/preview-requests": {
    summary: "The requests that a rule would have matched",
    access: "private",
    query: ["action", "agent", "type", "session", "words"],
    answer: RequestRulePreview,
  },
  "POST agent/checks": {
    summary: "What a hook asks before each tool call",
    access: "reporter",
    body: CheckBody,
    answer: CheckAnswer,
  },
  "POST agent/held-calls": {
    summary: "Ask for a verdict on a tool call",
    access: "reporter",
    body: HoldBody,
    bodyBytes: 4 * 2 ** 20,
    status: 201,
    answer: Posted,
  },
  "POST /v1/traces": {
    summary: "Take spans, as OTLP in JSON or protobuf",
    access: "reporter",
    answer: OTLP_ANSWER,
  },
  "POST /v1/logs": {
    summary: "Take events, as OTLP in JSON or protobuf",
    access: "reporter",
    answer: OTLP_ANSWER,
  },
} satisfies Routes;
