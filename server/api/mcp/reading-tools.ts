import type { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { type Caller, hasRole } from "@/lib/api/access";
import { Refusal } from "@/lib/errors/refusal";
import { parseListQuery } from "@/lib/list/query";
import { titleOf } from "@/lib/model/catalogue";
import type { Services } from "@/server/api/services";
import { recordOr404 } from "@/server/queries/record";
import { addTool } from "./add-tool";

const READ_ONLY = { readOnlyHint: true, openWorldHint: false };

function limitOf(most: number, usual: number): z.ZodDefault<z.ZodInt> {
  return z.int().min(1).max(most).default(usual);
}

const Latest = z.object({ agent: z.string().optional(), limit: limitOf(100, 10) });

export function addReadingTools(
  server: McpServer,
  { engine, research }: Services,
  caller: Caller,
): void {
  const { ask, channel, reader } = engine.views[caller.audience];

  function add<Input>(
    name: string,
    description: string,
    inputSchema: z.ZodType<Input>,
    answer: (input: Input) => Promise<object>,
  ): void {
    addTool(server, name, { description, inputSchema, annotations: READ_ONLY }, answer);
  }

  async function list(kind: "runs" | "directives", filters: object): Promise<object> {
    const params = Object.entries(filters).map(([name, value]) => [name, String(value)]);
    const { items, total } = await ask("list", parseListQuery(kind, params));
    return { items, total };
  }

  add(
    "search",
    "Search the mesh's messages, decisions, claims and lessons. Takes words, quoted phrases, " +
      "and filters such as kind:, from:, to:, agent:, session:, before: and after:.",
    z.object({ query: z.string().max(2000), limit: limitOf(100, 10) }),
    async ({ query: q, limit }) => {
      const params = new URLSearchParams({ q, limit: String(limit) });
      const { items, total, notes } = await ask("search", params.toString());
      const hits = items.map(({ record, title, snippet }) => {
        const { kind, id, agent, at } = record;
        return { kind, id, agent, at, title: title.text, snippet: snippet?.text ?? null };
      });
      return { hits, total, notes };
    },
  );

  add(
    "read_record",
    "Read one record, by the kind and id that a search gave. Very long fields are cut.",
    z.object({ kind: z.string(), id: z.string() }),
    async ({ kind, id }) => {
      const { links, file, envelope, ...record } = await ask("record", kind, id);
      const related = links.map(({ label, total, items }) => ({
        label,
        total,
        items: items.map((item) => ({ kind: item.kind, id: item.id, title: titleOf(item) })),
      }));
      return { ...record, related };
    },
  );

  add(
    "lineage",
    "What a decision derives from and what rests on it. With no key, the whole graph.",
    z.object({ decision: z.string().optional().describe("A decision's key.") }),
    async ({ decision }) => {
      const params = new URLSearchParams(decision ? { decision } : {});
      const reviews = research.reviews.list(caller.audience);
      const { nodes, edges } = await ask("lineage", reviews, params.toString());
      return {
        nodes: nodes.map(({ id, key, agent, at, text }) => ({ id, key, agent, at, text })),
        edges: edges.map(({ child, parent, basis }) => ({ child, parent, basis })),
      };
    },
  );

  add(
    "debt",
    "The open epistemic debt: unresolved flags by session, agent and age.",
    z.object({}),
    async () => (await channel.snapshot()).summary.debt,
  );

  add(
    "health",
    "Each agent's status and the reason for it, and what needs an operator.",
    z.object({}),
    async () => {
      const { mesh, agents, attention } = (await channel.snapshot()).summary;
      return {
        ready: mesh.ready,
        agents: agents.map(({ id, status, reason, at, retired }) => ({
          id,
          status,
          reason,
          at,
          retired,
        })),
        attention: attention.map(({ severity, title, detail }) => ({ severity, title, detail })),
      };
    },
  );

  add(
    "list_runs",
    "Agents' runs, the latest first, with their status, error and cost.",
    Latest.extend({ failed: z.boolean().optional() }),
    (filters) => list("runs", filters),
  );

  add(
    "read_run",
    "A run's prompts, replies and tool calls in order, by the id that list_runs gave.",
    z.object({
      id: z.string(),
      offset: z.int().min(0).default(0).describe("How many steps to skip."),
      limit: limitOf(200, 50),
    }),
    async ({ id, offset, limit }) => {
      if (!hasRole(caller, "researcher"))
        throw new Refusal(403, "A transcript's text takes a researcher's or an operator's key.");
      const { steps, notes } = await ask("runTimeline", recordOr404(reader, "runs", id), []);
      return { steps: steps.slice(offset, offset + limit), total: steps.length, notes };
    },
  );

  add(
    "list_directives",
    "What operators have told agents to do, the latest first, and how far each got. It is empty " +
      "for a viewer's or a reporter's key. For the directives to you, call read_directives.",
    Latest.extend({ waiting: z.boolean().optional() }),
    (filters) => list("directives", filters),
  );
}
