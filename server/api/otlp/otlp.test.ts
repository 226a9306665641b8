import { randomBytes } from "node:crypto";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { BasicTracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { expect, test } from "vitest";
import { transcriptWriter } from "@/demo/work/transcript";
import { isKnownFirstHand } from "@/lib/model/kinds/agents";
import { emptySlice } from "@/lib/runs/slice";
import { reporterFor } from "@/server/commands/reporter";
import { horizonOf } from "@/server/queries/horizon";
import { createAgent } from "@/testing/agent-folder";
import { apiOn } from "@/testing/api";
import { scratchFolder, watching } from "@/testing/watching";

async function receiver(transcripts = []) {
  const live = await watching([], { transcripts });
  const api = await apiOn(live.engine);
  const { key } = (await api.call("POST keys", { name: "wren", role: "reporter" })).json;
  return { ...live, ...api, key };
}

test.for([
  ["protobuf", ProtobufExporter, "gzip"],
  ["protobuf", ProtobufExporter, "none"],
  ["JSON", JsonExporter, "gzip"],
])(
  "spans from OpenTelemetry's exporter in %s become a run (%#)",
  async ([, Exporter, compression]) => {
    const { url, key, all, call } = await receiver();
    const exporter = new Exporter({
      url: `${url}/v1/traces`,
      headers: { authorization: `Bearer ${key}` },
      compression,
    });
    const idGenerator = {
      generateTraceId: () => "ab".repeat(16),
      generateSpanId: () => randomBytes(8).toString("hex"),
    };
    const provider = new BasicTracerProvider({
      idGenerator,
      spanProcessors: [new SimpleSpanProcessor(exporter)],
    });
    const usage = {
      "gen_ai.usage.input_tokens": 3000,
      "gen_ai.usage.cache_read.input_tokens": 2000,
      "gen_ai.usage.output_tokens": 100,
    };
    for (const attributes of [
      {
        "gen_ai.operation.name": "chat",
        "gen_ai.request.model": "claude-haiku-4-5-20251001",
        ...usage,
      },
      { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "sound" },
      { "gen_ai.operation.name": "invoke_agent", ...usage },
      { "http.request.method": "GET" },
    ])
      provider.getTracer("survey").startSpan("step", { attributes }).end();
    await provider.forceFlush();
    await provider.shutdown();

    expect(all("runs")).toMatchObject([
      {
        agent: "wren",
        sessionId: "ab".repeat(16),
        calls: 1,
        inputTokens: 1000,
        cacheReadTokens: 2000,
        costUsd: 0.0017,
        toolCalls: 1,
        status: "completed",
      },
    ]);
    expect(all("agents").filter(isKnownFirstHand)).toMatchObject([
      { id: "wren", status: "nominal", watched: false },
    ]);
    expect((await call(`GET runs/${all("runs")[0].id}/timeline`)).json.steps).toMatchObject([
      { call: { tool: "sound", state: "ok" } },
    ]);
  },
);

test("a call that both a transcript and telemetry report counts once, however often it is sent", async () => {
  const projects = scratchFolder();
  transcriptWriter({ projects, cwd: "/nowhere", session: "tide", startsAt: Date.now() }).reply(
    "Done",
  );
  const { call, key } = await receiver([projects]);
  const event = (request_id) => ({
    timeUnixNano: "1779271500000000000",
    body: { stringValue: "claude_code.api_request" },
    attributes: Object.entries({
      "session.id": "tide",
      request_id,
      model: "other",
      input_tokens: "7",
      cost_usd: "0.25",
    }).map(([name, stringValue]) => ({ key: name, value: { stringValue } })),
  });
  const send = (logRecords, sender = key) =>
    call("POST /v1/logs", { resourceLogs: [{ scopeLogs: [{ logRecords }] }] }, sender);
  await send([event("req_tide_1"), event("req_other")]);
  expect(await send([event("req_other"), {}])).toMatchObject({
    status: 200,
    json: { partialSuccess: { rejectedLogRecords: 1 } },
  });
  expect((await call("GET usage")).json).toMatchObject({
    calls: 2,
    inputTokens: 1007,
    costUsd: 0.274,
    groups: [{ key: "wren" }],
  });
  expect([(await send([], null)).status, (await send("none")).status]).toEqual([401, 400]);
});

const attributesOf = (values) =>
  Object.entries(values).map(([key, stringValue]) => ({ key, value: { stringValue } }));

test("telemetry's own figure is taken, unless it is a guess", async () => {
  const { call, key } = await receiver();
  const logRecords = [
    { model: "claude-opus-5-6", context_window_size: "1000000" },
    { model: "guessed" },
  ].map((own) => ({
    timeUnixNano: "1779271500000000000",
    eventName: "claude_code.api_request",
    attributes: attributesOf({
      ...{ "session.id": "tide", request_id: own.model, canonical_model: own.model },
      ...{ input_tokens: "1000", cost_usd: "0.008", ...own },
    }),
  }));
  await call("POST /v1/logs", { resourceLogs: [{ scopeLogs: [{ logRecords }] }] }, key);
  expect((await call("GET usage")).json).toMatchObject({ costUsd: 0.008, unpricedCalls: 1 });
});

test("two spans of one response, or of one request, are one call", async () => {
  const { call, key } = await receiver();
  const [response, request] = [{ "gen_ai.response.id": "msg_1" }, { request_id: "req_2" }];
  const spans = [response, response, request, request, {}].map((own, place) => ({
    traceId: "ab".repeat(16),
    spanId: String(place).repeat(16),
    startTimeUnixNano: "1779271500000000000",
    attributes: attributesOf({ "gen_ai.usage.input_tokens": "10", ...own }),
  }));
  await call("POST /v1/traces", { resourceSpans: [{ scopeSpans: [{ spans }] }] }, key);
  expect((await call("GET usage")).json).toMatchObject({ calls: 3, inputTokens: 30 });
});

async function runFrom(event, attributes) {
  const { call, key, all } = await receiver();
  const logRecords = [
    {
      ...event,
      timeUnixNano: "1779271500000000000",
      attributes: attributesOf({ "session.id": "tide", ...attributes }),
    },
  ];
  await call("POST /v1/logs", { resourceLogs: [{ scopeLogs: [{ logRecords }] }] }, key);
  return { call, run: all("runs")[0] };
}

test("an event whose name is empty is known by its body", async () => {
  const event = { eventName: "", body: { stringValue: "claude_code.api_request" } };
  expect((await runFrom(event, { input_tokens: "7" })).run).toMatchObject({ inputTokens: 7 });
});

test("a tool call that began before a run's first event is a step of that run", async () => {
  const { call, run } = await runFrom({ eventName: "tool_result" }, { duration_ms: "2000" });
  expect((await call(`GET runs/${run.id}/timeline`)).json).toMatchObject({
    steps: [{ call: { durationMs: 2000 } }],
    notes: [expect.stringContaining("telemetry")],
  });
});

test.each(["invoke_agent", "execute_tool", "chat"])(
  "a span of %s with no end has no duration",
  async (operation) => {
    const { call, key, all } = await receiver();
    const span = {
      traceId: "ab".repeat(16),
      parentSpanId: "cd".repeat(8),
      startTimeUnixNano: "1779271500000000000",
      status: { code: 2 },
      attributes: attributesOf({ "gen_ai.operation.name": operation }),
    };
    await call("POST /v1/traces", { resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] }, key);
    const [run] = all("runs", "started=true");
    const { steps } = (await call(`GET runs/${run.id}/timeline`)).json;
    expect(run.durationMs).toBeNull();
    expect(steps.map((step) => step.call.durationMs)).toEqual(
      operation === "execute_tool" ? [null] : [],
    );
  },
);

test("a tool's result that states no duration has none", async () => {
  const { call, run } = await runFrom({ eventName: "tool_result" }, {});
  expect((await call(`GET runs/${run.id}/timeline`)).json.steps).toMatchObject([
    { call: { state: "ok", durationMs: null } },
  ]);
});

/** Sends spans of one trace in one export. Returns how many were rejected. */
async function sendSpans(call, key, given) {
  const spans = given.map(({ attributes, endsAt = 1, ...span }) => ({
    traceId: "ab".repeat(16),
    spanId: randomBytes(8).toString("hex"),
    startTimeUnixNano: "1779271500000000000",
    endTimeUnixNano: `177927150${endsAt}000000000`,
    attributes: attributesOf(attributes),
    ...span,
  }));
  const body = { resourceSpans: [{ scopeSpans: [{ spans }] }] };
  return (await call("POST /v1/traces", body, key)).json.partialSuccess?.rejectedSpans ?? 0;
}

/** Sends exports in turn. Returns the runs, and what each export had rejected. */
async function runsFrom(...exports) {
  const { call, key, all } = await receiver();
  const rejected = [];
  for (const spans of exports) rejected.push(await sendSpans(call, key, spans));
  return { runs: all("runs"), rejected };
}

const parentSpanId = "cd".repeat(8);
const chat = { parentSpanId, attributes: { "gen_ai.usage.input_tokens": "10" } };
const httpRoot = { endsAt: 3, attributes: { "http.request.method": "POST" } };

test.each([
  ["before its calls in one export", [[httpRoot, chat]]],
  ["in a later export", [[chat], [httpRoot]]],
])("a root span with no gen_ai attribute ends a run, %s", async (_, exports) => {
  expect(await runsFrom(...exports)).toMatchObject({
    runs: [{ status: "completed", calls: 1, durationMs: 3000 }],
    rejected: exports.map(() => 0),
  });
});

test("a root span that failed fails its run, and one of a trace with no model makes none", async () => {
  const failed = { ...httpRoot, status: { code: 2 }, attributes: { "error.type": "500" } };
  expect(await runsFrom([chat], [failed, { ...httpRoot, traceId: "ef".repeat(16) }])).toMatchObject(
    {
      runs: [{ status: "failed", error: "500" }],
      rejected: [0, 1],
    },
  );
});

test("a failed span with no error.type gives the message of its status as the cause", async () => {
  const failed = { ...httpRoot, status: { code: 2, message: "The quota is spent" } };
  expect((await runsFrom([chat, failed])).runs).toMatchObject([{ error: "The quota is spent" }]);
});

test("an agent's span that failed decides the status, although the root span succeeded", async () => {
  const attributes = { "gen_ai.operation.name": "invoke_agent" };
  const agent = { parentSpanId, status: { code: 2 }, attributes };
  for (const exports of [[[agent, httpRoot]], [[agent], [chat, httpRoot]]])
    expect((await runsFrom(...exports)).runs).toMatchObject([{ status: "failed" }]);
});

test("a root span from the service that called an agent does not take the agent's run", async () => {
  const { call, key, all } = await receiver();
  const caller = (await call("POST keys", { name: "gateway", role: "reporter" })).json;
  await sendSpans(call, key, [chat]);
  const rejected = await sendSpans(call, caller.key, [httpRoot]);
  expect([all("runs"), rejected]).toMatchObject([[{ agent: "wren", status: null }], 1]);
});

test("a mesh whose agents run but send no messages is not silent", async () => {
  const heron = createAgent(scratchFolder(), "heron");
  heron.message("survey", "from-heron-001.json", { timestamp: "2026-03-01T10:00:00Z" });
  const { engine, all } = await watching(heron.folder);
  const { reader } = engine.views.full;
  const horizon = () => horizonOf(reader, Date.parse("2026-03-09T12:00:00Z"));
  const run = (session: string, at: string, lastAt = at) => {
    const time = Date.parse(at);
    const slice = emptySlice({ session, agent: "wren", from: "telemetry", createdAt: time });
    return reporterFor(engine, "wren", () => undefined).reportRuns([
      { ...slice, first: time, last: Date.parse(lastAt) },
    ]);
  };
  expect(horizon()).toEqual({ at: "2026-03-01T11:00:00.000Z", historic: true });
  await run("earlier", "2026-03-05T08:30:00Z");
  expect(horizon()).toEqual({ at: "2026-03-05T09:00:00.000Z", historic: true });
  await run("long", "2026-03-04T08:30:00Z", "2026-03-07T08:30:00Z");
  expect(horizon()).toEqual({ at: "2026-03-07T09:00:00.000Z", historic: true });
  await run("later", "2026-03-09T08:30:00Z");
  expect(horizon()).toEqual({ at: "2026-03-09T13:00:00.000Z", historic: false });
  expect(all("agents", "id=wren")[0].reason).toMatch(/It last worked .* ago\.$/);
});
