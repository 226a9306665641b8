import type { Server } from "node:http";
import { collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import { type Agent, AgentStatus } from "@/lib/model/kinds/agents";
import { Severity } from "@/lib/model/kinds/approvals";
import { count, select } from "@/server/index/select";
import type { Engine } from "@/server/queries/engine";
import { hostsOf } from "@/server/queries/hosts";
import type { CallerContext } from "./handler";

/** A sample with no value is left out, since "no data" is not 0. */
type Sample = [value: number | boolean | null | undefined, labels?: Record<string, string>];

/**
 * Default gauges that are removed, since only counters may end in `_total`. Each also exists
 * without the suffix.
 */
const MISNAMED = ["handles", "requests", "resources"].map((what) => `nodejs_active_${what}_total`);

const processes = new WeakMap<Server, Registry>();

function areaOf(path: string): string {
  if (path.startsWith("/api/v1/events")) return "events";
  if (path.startsWith("/api/v1/agent/")) return "agent";
  return /^\/(api|mcp|metrics)\b/.exec(path)?.[1] ?? "pages";
}

/**
 * Requests are counted from the first scrape on, so that a server that nobody scrapes pays nothing.
 */
function processMetrics(server: Server): Registry {
  const register = new Registry();
  collectDefaultMetrics({ register });
  for (const name of MISNAMED) register.removeSingleMetric(name);
  const durations = new Histogram({
    name: "compositor_http_request_duration_seconds",
    help: "How long requests took. Streams and waits for a verdict count in full.",
    labelNames: ["area", "code"],
    registers: [register],
  });
  server.prependListener("request", (request, response) => {
    const end = durations.startTimer({ area: areaOf(request.url ?? "") });
    response.on("close", () => end({ code: response.statusCode }));
  });
  return register;
}

async function meshMetrics({ views: { full } }: Engine): Promise<Registry> {
  const { reader, channel } = full;
  const { mesh, counts, agents, attention, pendingApprovals, pauses, debt } = (
    await channel.snapshot()
  ).summary;
  const hosts = hostsOf(reader);
  const [oldest] = select(
    reader,
    "approvals",
    "WHERE status = 'pending' AND +at NOT NULL ORDER BY +_tie LIMIT 1",
  );
  const seconds = (at: string | null = null): number | null => (at ? Date.parse(at) / 1000 : null);

  const registry = new Registry();
  function gauge(name: string, help: string, samples: Sample[]): void {
    const labelNames = Object.keys(samples[0]?.[1] ?? {});
    const metric = new Gauge({
      name: `compositor_${name}`,
      help,
      labelNames,
      registers: [registry],
    });
    // A gauge without labels starts with a sample of 0, which would stand in for "no data".
    metric.remove({});
    for (const [value = null, labels = {}] of samples)
      if (value !== null) metric.set(labels, Number(value));
  }

  function agentGauge(name: string, help: string, valueOf: (agent: Agent) => Sample[0]): void {
    gauge(
      `agent_${name}`,
      help,
      agents.map((agent) => [valueOf(agent), { agent: agent.id }]),
    );
  }

  gauge("build_info", "The release that is running.", [[1, { version: mesh.version }]]);
  gauge("ready", "Whether every source has been read once.", [[mesh.ready]]);
  gauge("index_stalled", "Whether the index cannot be written.", [[mesh.stalled !== null]]);
  gauge("paused", "Whether the whole mesh is paused.", [
    [pauses.some(({ agent }) => agent === null)],
  ]);
  gauge("pending_approvals", "Requests that wait for a human.", [[pendingApprovals]]);
  gauge("oldest_pending_approval_timestamp_seconds", "When the oldest of them was made.", [
    [seconds(oldest?.at)],
  ]);
  gauge("open_flags", "Unresolved epistemic flags.", [[debt.open]]);
  gauge("open_deliveries", "Commands that are recorded and not yet delivered.", [
    [count(reader, "deliveries", "WHERE state IN ('waiting', 'failing')")],
  ]);
  gauge(
    "records",
    "Records in the index.",
    Object.entries(counts).map(([kind, total]) => [total, { kind }]),
  );
  gauge(
    "attention_items",
    "What needs an operator, as the Pulse tab lists it.",
    Severity.options.map((severity) => [
      attention.filter((item) => item.severity === severity).length,
      { severity },
    ]),
  );
  gauge(
    "agent_status",
    "1 for the status that an agent has, and 0 for the others.",
    agents.flatMap(({ id: agent, status: its }) =>
      AgentStatus.options.map((status): Sample => [status === its, { agent, status }]),
    ),
  );
  agentGauge("retired", "Whether an operator has retired it.", ({ retired }) => retired);
  agentGauge("report_timestamp_seconds", "An agent's last report.", ({ at }) => seconds(at));
  agentGauge("backlog_messages", "Its unprocessed messages.", ({ backlog }) => backlog);
  agentGauge("budget_spent", "What it has spent.", ({ budget }) => budget?.spent);
  agentGauge("budget_cutoff", "Absent when unlimited.", ({ budget }) => budget?.cutoff);
  gauge(
    "host_reachable",
    "Whether a host's collector is heard from.",
    hosts.map(({ name: host, reachable }) => [reachable, { host }]),
  );
  return registry;
}

/** Answers in Prometheus's text format. */
export async function serveMetrics(context: CallerContext): Promise<undefined> {
  const { engine, server, response } = context;
  const ofProcess = processes.get(server) ?? processMetrics(server);
  processes.set(server, ofProcess);
  const registry = Registry.merge([await meshMetrics(engine), ofProcess]);
  const text = await registry.metrics();
  response.writeHead(200, { "content-type": registry.contentType });
  response.end(text);
}
