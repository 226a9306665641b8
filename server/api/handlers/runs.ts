import { hasRole } from "@/lib/api/access";
import { Refusal } from "@/lib/errors/refusal";
import type { RUN_ROUTES } from "@/lib/routes/runs";
import type { Handlers, ReporterContext } from "@/server/api/http/handler";
import { runSlicesOf } from "@/server/api/otlp/runs";
import { answerHook, sendRunMessage } from "@/server/commands/hooks";
import { addRule, removeRule } from "@/server/commands/rules";
import { runIdOf } from "@/server/index/id";
import { byId } from "@/server/index/select";
import { agentIdOf } from "@/server/queries/names";
import { recordOr404 } from "@/server/queries/record";

async function takeTelemetry(
  signal: "traces" | "logs",
  { request, reporter, engine }: ReporterContext,
): Promise<Response> {
  // The protobuf library is loaded only on a server that is sent telemetry.
  const { readExport, exportAnswer } = await import("@/server/api/otlp/wire");
  const exported = await readExport(signal, request);
  const { reader } = engine.views.full;
  const agent = agentIdOf(reader, reporter.name);
  const { slices, skipped } = runSlicesOf(exported, reporter.name, (session) => {
    // A trace can cross services, and the one that called an agent must not take its run.
    const run = byId(reader, "runs", runIdOf(session));
    return run?.agent === agent ? run : undefined;
  });
  await reporter.reportRuns(slices);
  return exportAnswer(signal, request, skipped);
}

export const runHandlers: Handlers<typeof RUN_ROUTES> = {
  "GET usage": ({ askJson, query, caller, engine }) => {
    if (query.get("by") === "prompt" && !hasRole(caller, "researcher"))
      throw new Refusal(
        401,
        "Prompts are text from transcripts, which takes a researcher's or an operator's key.",
      );
    return askJson("usage", query.toString(), engine.settings.timezone);
  },
  "GET runs/{id}/timeline": ({ askJson, reader, commands, params }) => {
    const run = recordOr404(reader, "runs", params.id);
    const sentWords = commands.runMessagesFor(run.sessionId ?? "").map(({ text }) => text);
    return askJson("runTimeline", run, sentWords);
  },
  "GET {list}/{id}/tool-calls": ({ askJson, params }) =>
    askJson("callsThatWrote", params.list, params.id),
  "POST runs/{id}/words": ({ commands, actor, params, body }) =>
    sendRunMessage(commands, actor, params.id, body.text),
  "POST rules": ({ commands, actor, body }) => addRule(commands, actor, body),
  "DELETE rules/{id}": ({ commands, actor, params }) => removeRule(commands, actor, params.id),
  "GET rules/preview": ({ askJson, query }) => askJson("rulePreview", query.toString()),
  "GET rules/preview-requests": ({ askJson, query }) =>
    askJson("requestRulePreview", query.toString()),
  "POST agent/checks": ({ commands, reporter, body }) => answerHook(commands, reporter.name, body),
  "POST agent/held-calls": ({ reporter, body }) => reporter.hold(body),
  "POST /v1/traces": (context) => takeTelemetry("traces", context),
  "POST /v1/logs": (context) => takeTelemetry("logs", context),
};
