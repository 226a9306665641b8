import type { IncomingMessage, Server, ServerResponse } from "node:http";
import type { z } from "zod";
import type { Caller } from "@/lib/api/access";
import type { ParamsOf, Routes } from "@/lib/routes/route";
import type { HeaderOf } from "@/server/api/auth/authenticator";
import type { Services } from "@/server/api/services";
import type { Reporter } from "@/server/commands/reporter";
import type { JsonText } from "@/server/platform/json-text";
import type { View } from "@/server/queries/engine";
import type { OpenStream } from "./open-streams";

/** What every handler gets. */
export interface RequestContext extends Services {
  request: IncomingMessage;
  response: ServerResponse;
  header: HeaderOf;
  query: URLSearchParams;
  server: Server;
  openStream: OpenStream;
  /** Aborted when the caller hangs up. */
  signal: AbortSignal;
}

/** What a handler gets once the caller is known. The view shows only what the caller may see. */
export interface CallerContext extends RequestContext, View {
  caller: Caller;
}

/** What a handler gets on a route that takes a role. `actor` is the name for the audit log. */
export interface ActorContext extends CallerContext {
  actor: string;
}

/** What a handler gets on a route for agents. */
export interface ReporterContext extends RequestContext {
  reporter: Reporter;
}

type ContextOf<R> = R extends { access: "anyone" }
  ? RequestContext
  : R extends { access: "reporter" }
    ? ReporterContext
    : R extends { access: "researcher" | "operator" }
      ? ActorContext
      : CallerContext;

type BodyOf<R> = R extends { body: z.ZodType<infer Body> } ? Body : undefined;

/** A route with a media type gives a download, or nothing if it has written the response itself. */
type ResultOf<R> = R extends { answer: z.ZodType<infer Value> }
  ? Value | JsonText<Value>
  : R extends { answer: null }
    ? unknown
    : Response | undefined;

/** A handler for each of some routes, typed by the route's declaration. */
export type Handlers<Group extends Routes> = {
  [Name in keyof Group]: (
    context: ContextOf<Group[Name]> & { params: ParamsOf<Name>; body: BodyOf<Group[Name]> },
  ) => ResultOf<Group[Name]> | Promise<ResultOf<Group[Name]>>;
};
