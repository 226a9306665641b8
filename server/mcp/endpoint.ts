import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { Readable } from "node:stream";
import { Refusal } from "@/lib/refusal";
import { headersOf } from "@/server/http/admit";
import { jsonOf } from "@/server/http/body";
import type { Service } from "@/server/http/server";
import { admitReporter } from "@/server/reporting/admit";
import { toolServer } from "./tools";

/** MCP over Streamable HTTP. It keeps no sessions, so any replica can answer any call. */
export const serveMcp: Service = async (running, { caller, request, response }) => {
  if (request.method !== "POST") {
    response.setHeader("allow", "POST");
    throw new Refusal(405, "MCP is spoken here with POST alone, since no session is kept.");
  }
  const header = headersOf(request);
  const reporter = caller.role === "reporter" ? await admitReporter(running, header) : null;
  const call = await jsonOf(header, Readable.toWeb(request).getReader());

  const server = toolServer(running, caller, reporter);
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
  response.on("close", () => void server.close());
  await server.connect(transport);
  await transport.handleRequest(request, response, call);
};
