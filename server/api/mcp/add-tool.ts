import type { CallToolResult, McpServer, ToolAnnotations } from "@modelcontextprotocol/server";
import { z } from "zod";
import { parseOrRefuse } from "@/lib/errors/validation";
import { problemOf } from "@/server/api/http/problem";

interface Tool<Input> {
  description: string;
  inputSchema: z.ZodType<Input>;
  outputSchema?: z.ZodObject;
  annotations: ToolAnnotations;
}

/** Registers a tool that refuses as the HTTP routes do: with problem details, in plain words. */
export function addTool<Input>(
  server: McpServer,
  name: string,
  { inputSchema, ...tool }: Tool<Input>,
  answer: (input: Input, signal: AbortSignal) => object | Promise<object>,
): void {
  // The SDK would report bad input in zod's words, so its schema describes the input but accepts
  // any.
  const described = z
    .looseObject({})
    .meta({ ...z.toJSONSchema(inputSchema, { io: "input", target: "draft-7" }) });
  server.registerTool(
    name,
    { ...tool, inputSchema: described },
    async (given, { mcpReq: { signal } }): Promise<CallToolResult> => {
      try {
        const result = { ...(await answer(parseOrRefuse(inputSchema, given), signal)) };
        const text = JSON.stringify(result);
        return { structuredContent: result, content: [{ type: "text", text }] };
      } catch (error) {
        return { isError: true, content: [{ type: "text", text: problemOf(error).body }] };
      }
    },
  );
}
