import type { z } from "zod";
import { ACCESS_ROUTES } from "./access";
import { AGENT_ROUTES } from "./agents";
import { CONTROL_ROUTES } from "./control";
import { INCIDENT_ROUTES } from "./incidents";
import { READING_ROUTES } from "./reading";
import { RECORD_ROUTES } from "./records";
import { RESEARCH_ROUTES } from "./research";
import type { Route, Routes } from "./route";
import { RUN_ROUTES } from "./runs";

/** Every route but `/mcp`, which describes itself, under its OpenAPI tag. */
export const ROUTE_GROUPS = {
  Records: RECORD_ROUTES,
  Reading: READING_ROUTES,
  Research: RESEARCH_ROUTES,
  Control: CONTROL_ROUTES,
  Runs: RUN_ROUTES,
  Incidents: INCIDENT_ROUTES,
  Access: ACCESS_ROUTES,
  Agents: AGENT_ROUTES,
};

type Group = (typeof ROUTE_GROUPS)[keyof typeof ROUTE_GROUPS];
type NamesOf<Each> = Each extends unknown ? keyof Each : never;

export type RouteName = NamesOf<Group>;
export type RouteOf<Name extends RouteName> = Extract<Group, Record<Name, unknown>>[Name];

/** The JSON that a route answers with. */
export type AnswerOf<Name extends RouteName> =
  RouteOf<Name> extends { answer: z.ZodType<infer Value> } ? Value : null;

export const ROUTES: [name: string, route: Route][] = Object.values<Routes>(ROUTE_GROUPS).flatMap(
  (group) => Object.entries(group),
);
