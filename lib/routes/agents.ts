import {
  Directives,
  HeartbeatBody,
  MessageBody,
  PauseStatus,
  Posted,
  RequestBody,
  RequestState,
} from "@/lib/api/reporting";
import type { Routes } from "./route";

export const AGENT_ROUTES = {
  "POST agent/messages": {
    summary: "Post a message",
    access: "reporter",
    body: MessageBody,
    status: 201,
    answer: Posted,
  },
  "POST agent/heartbeat": {
    summary: "Say that the agent is alive",
    access: "reporter",
    body: HeartbeatBody.prefault({}),
    answer: PauseStatus,
  },
  "GET agent/directives": {
    summary: "Fetch the directives that await a reply",
    access: "reporter",
    answer: Directives,
  },
  "POST agent/requests": {
    summary: "Ask for approval",
    access: "reporter",
    query: ["wait"],
    body: RequestBody,
    status: 201,
    answer: RequestState,
  },
  "GET agent/requests/{id}": {
    summary: "Wait for the verdict",
    access: "reporter",
    query: ["wait"],
    answer: RequestState,
  },
} satisfies Routes;
