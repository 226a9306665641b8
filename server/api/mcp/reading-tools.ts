import type { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { type Caller, hasRole } from "@/lib/api/access";
import { Refusal } from "@/lib/errors/refusal";
import { parseListQuery } from "@/lib/list/query";
import { titleOf } from "@/lib/model/catalogue";
import type { Running } from "@/server/api/running";
import { recordOr404 } from "@/server/queries/record";
import { addTool } from "./add-tool";

const READS = { readOnlyHint: true, openWorldHint: false };

function limitOf(most: number, usual: number): z.ZodDefault<z.ZodInt> {
  return z.int().min(1).max(most).default(usual);
}

export function addReading(
  server: McpServer,
  { engine, research }: Running,
  { audience }: Caller,
): void {
  const { ask, channel } = engine.views[audience];

  addTool(
    server,
    "search",
    {
      description:
        "Search the mesh's messages, decisions, claims and lessons. Takes words, quoted phrases, " +
        "and filters such as kind:, from:, to:, agent:, session:, before: and after:.",
      inputSchema: z.object({
        query: z.string().max(2000),
        limit: limitOf(100, 10),
      }),
      annotations: READS,
    },
    async ({ query: q, limit }) => {
      const params = new URLSearchParams({ q, limit: String(limit) });
      const { items, total, notes } = await ask("search", params.toString());
      const hits = items.map(({ record: { kind, id, agent, at }, title, snippet }) => ({
        ...{ kind, id, agent, at },
        title: title.text,
        snippet: snippet?.text ?? null,
      }));
      return { hits, total, notes };
    },
  );

  addTool(
    server,
    "read_record",
    {
      description: "Read one record whole, by the kind and id that a search gave.",
      inputSchema: z.object({ kind: z.string(), id: z.string() }),
      annotations: READS,
    },
    async ({ kind, id }) => {
      const { links, file, envelope, ...record } = await ask("record", kind, id);
      const related = links.map(({ label, total, items }) => ({
        ...{ label, total },
        items: items.map((item) => ({ kind: item.kind, id: item.id, title: titleOf(item) })),
      }));
      return { ...record, related };
    },
  );

  addTool(
    server,
    "lineage",
    {
      description:
        "What a decision derives from and what rests on it. With no key, the whole graph.",
      inputSchema: z.object({ decision: z.string().optional().describe("A decision's key.") }),
      annotations: READS,
    },
    async ({ decision }) => {
      const params = new URLSearchParams(decision ? { decision } : {});
      const { nodes, edges } = await ask(
        "lineage",
        research.reviews.list(audience),
        params.toString(),
      );
      return {
        nodes: nodes.map(({ id, key, agent, at, text }) => ({ id, key, agent, at, text })),
        edges: edges.map(({ child, parent, basis }) => ({ child, parent, basis })),
      };
    },
  );

  addTool(
    server,
    "debt",
    {
      description: "The open epistemic debt: unresolved flags by session, agent and age.",
      inputSchema: z.object({}),
      annotations: READS,
    },
    async () => (await channel.snapshot()).summary.debt,
  );

  addTool(
    server,
    "health",
    {
      description: "Each agent's status and the reason for it, and what needs an operator.",
      inputSchema: z.object({}),
      annotations: READS,
    },
    async () => {
      const { mesh, agents, attention } = (await channel.snapshot()).summary;
      return {
        ready: mesh.ready,
        agents: agents.map(({ id, status, reason, at }) => ({ id, status, reason, at })),
        attention: attention.map(({ severity, title, detail }) => ({ severity, title, detail })),
      };
    },
  );
}

export function addRunsAndDirectives(server: McpServer, { engine }: Running, caller: Caller): void {
  const { ask, reader } = engine.views[caller.audience];
  const latest = z.object({ agent: z.string().optional(), limit: limitOf(100, 10) });
  async function list(kind: "runs" | "directives", filters: object): Promise<object> {
    const params = Object.entries(filters).map(([name, value]) => [name, String(value)]);
    const { items, total } = await ask("list", parseListQuery(kind, params));
    return { items, total };
  }

  addTool(
    server,
    "list_runs",
    {
      description: "Agents' runs, the latest first, with their status, error and cost.",
      inputSchema: latest.extend({ failed: z.boolean().optional() }),
      annotations: READS,
    },
    (filters) => list("runs", filters),
  );

  addTool(
    server,
    "read_run",
    {
      description:
        "A run's prompts, replies and tool calls in order, by the id that list_runs gave.",
      inputSchema: z.object({
        id: z.string(),
        offset: z.int().min(0).default(0).describe("How many steps to skip."),
        limit: limitOf(200, 50),
      }),
      annotations: READS,
    },
    async ({ id, offset, limit }) => {
      if (!hasRole(caller, "researcher"))
        throw new Refusal(403, "A transcript's text takes a researcher's or an operator's key.");
      const { steps, notes } = await ask("runTimeline", recordOr404(reader, "runs", id), []);
      return { steps: steps.slice(offset, offset + limit), total: steps.length, notes };
    },
  );

  addTool(
    server,
    "list_directives",
    {
      description: "What operators have told agents to do, the latest first, and how far each got.",
      inputSchema: latest.extend({ waiting: z.boolean().optional() }),
      annotations: READS,
    },
    (filters) => list("directives", filters),
  );
}
