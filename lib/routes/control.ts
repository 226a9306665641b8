import { z } from "zod";
import { MergeSuggestion } from "@/lib/agents/naming";
import {
  BatchBody,
  BatchItem,
  BatchResult,
  BreakerBody,
  BreakerState,
  BudgetBody,
  DecisionBody,
  Host,
  NamingBody,
  NoteBody,
  OverrideBody,
  Plan,
  Receipt,
} from "@/lib/api/commands";
import { DirectiveBody } from "@/lib/api/directives";
import { TriageBody, Triaged, TriageQueue, Undermined } from "@/lib/api/triage";
import { Approval } from "@/lib/model/kinds/approvals";
import { Budget } from "@/lib/model/kinds/budgets";
import { Claim } from "@/lib/model/kinds/claims";
import { DeliveryRecord } from "@/lib/model/kinds/deliveries";
import { Directive } from "@/lib/model/kinds/directives";
import { Flag } from "@/lib/model/kinds/flags";
import { FollowUp } from "@/lib/model/kinds/followups";
import { Round } from "@/lib/model/kinds/rounds";
import { itemsOf, type Routes } from "./route";

export const CONTROL_ROUTES = {
  "GET approvals/{id}/plan": {
    summary: "What a verdict would write",
    access: "private",
    query: ["verdict", "reason", "conditions"],
    answer: Plan,
  },
  "GET rounds/{id}/plan": {
    summary: "What an override would write",
    access: "private",
    query: ["verdict", "reason"],
    answer: Plan,
  },
  "POST approvals/{id}/decision": {
    summary: "Give a verdict",
    access: "operator",
    body: DecisionBody,
    answer: Approval.and(Receipt),
  },
  "GET approvals/batch": {
    summary: "Several requests, as the confirmation of a batch shows them",
    access: "private",
    query: ["id"],
    answer: itemsOf(BatchItem),
  },
  "POST approvals/batch": {
    summary: "Give one verdict on several requests",
    access: "operator",
    body: BatchBody,
    answer: BatchResult,
  },
  "POST rounds/{id}/override": {
    summary: "Override a consensus round",
    access: "operator",
    body: OverrideBody,
    answer: Round.and(Receipt),
  },
  "GET directives/plan": {
    summary: "What a directive would write",
    access: "private",
    query: ["to", "session"],
    answer: Plan,
  },
  "POST directives": {
    summary: "Send a directive",
    access: "operator",
    body: DirectiveBody,
    status: 201,
    answer: Directive.and(Receipt),
  },
  "POST followups/{id}/closure": {
    summary: "Stop waiting for an agent",
    access: "operator",
    body: NoteBody,
    answer: FollowUp.and(Receipt),
  },
  "POST budgets/{id}/change": {
    summary: "Change a budget",
    access: "operator",
    body: BudgetBody,
    answer: Budget.and(Receipt),
  },
  "POST flags/{id}/resolution": {
    summary: "Resolve a flag",
    access: "operator",
    body: NoteBody,
    answer: Flag.and(Receipt),
  },
  "POST claims/{id}/verification": {
    summary: "Verify a claim",
    access: "operator",
    body: NoteBody,
    answer: Claim.and(Receipt),
  },
  "GET triage": {
    summary: "Flags and unverified claims, ranked by what depends on them",
    query: [
      "kind",
      "show",
      "q",
      "agent",
      "session",
      "at.from",
      "at.below",
      "since",
      "before",
      "limit",
    ],
    answer: TriageQueue,
  },
  "GET triage/undermined": {
    summary: "The decisions that rest on refuted claims",
    answer: itemsOf(Undermined),
  },
  "POST triage": {
    summary: "Close, snooze or reopen flags and claims",
    access: "operator",
    body: TriageBody,
    bodyBytes: 2 ** 20,
    answer: Triaged,
  },
  "POST triage/{entry}/undo": {
    summary: "Undo a triage",
    access: "operator",
    body: z.object({}).prefault({}),
    answer: Triaged,
  },
  "POST deliveries/{id}/abandonment": {
    summary: "Give up a delivery",
    access: "operator",
    body: NoteBody,
    answer: DeliveryRecord.and(Receipt),
  },
  "POST deliveries/{id}/retry": {
    summary: "Send a delivery again that was given up",
    access: "operator",
    body: z.object({}),
    answer: DeliveryRecord.and(Receipt),
  },
  "GET merge-suggestions": {
    summary: "Names that may be one agent",
    access: "private",
    answer: itemsOf(MergeSuggestion),
  },
  "POST agents/{id}/naming": {
    summary: "Merge, split, retire or restore an agent",
    access: "operator",
    body: NamingBody,
    answer: Receipt,
  },
  "GET breaker": {
    summary: "What is paused",
    access: "private",
    query: ["agent"],
    answer: BreakerState,
  },
  "POST breaker": {
    summary: "Pause or resume",
    access: "operator",
    urgent: true,
    body: BreakerBody,
    answer: BreakerState.and(Receipt),
  },
  "GET hosts": { summary: "The hosts of a cluster", access: "private", answer: itemsOf(Host) },
} satisfies Routes;
