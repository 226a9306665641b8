import type { IncomingMessage, ServerResponse } from "node:http";
import {
  CallToolRequestSchema,
  InitializeRequestSchema,
  ListToolsRequestSchema,
} from "@modelcontextprotocol/core";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler } from "@modelcontextprotocol/server";
import type { Caller } from "@/lib/api/access";
import { Refusal } from "@/lib/errors/refusal";
import { parseOrRefuse } from "@/lib/errors/validation";
import { authoriseReporter } from "@/server/api/auth/reporters";
import { headersOf } from "@/server/api/http/caller";
import { jsonOf } from "@/server/api/http/body";
import type { Services } from "@/server/api/services";
import { isObject } from "@/server/platform/fields";
import { toolServer } from "./tools";

const REQUESTS = [InitializeRequestSchema, ListToolsRequestSchema, CallToolRequestSchema];

/** The SDK would answer a malformed request with the validator's raw report. */
function assertWellFormed(message: unknown): void {
  const method = isObject(message) ? message.method : null;
  const schema = REQUESTS.find(({ shape }) => shape.method.value === method);
  if (schema) parseOrRefuse<unknown>(schema, message);
}

/**
 * MCP over Streamable HTTP, in the revision of 2026-07-28 and those of 2025. It keeps no sessions,
 * so any replica can answer any call.
 */
export async function serveMcp(
  services: Services,
  caller: Caller,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  if (request.method !== "POST") {
    response.setHeader("allow", "POST");
    throw new Refusal(405, "MCP is spoken here with POST alone, since no session is kept.");
  }
  const header = headersOf(request);
  const reporter = caller.role === "reporter" ? await authoriseReporter(services, header) : null;
  const call = await jsonOf(request);
  [call].flat().forEach(assertWellFormed);
  await services.engine.readyToRead();

  const handler = createMcpHandler(() => toolServer(services, caller, reporter));
  response.on("close", () => void handler.close());
  await toNodeHandler(handler)(request, response, call);
}
