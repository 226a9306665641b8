import type { Server } from "node:http";
import { format } from "node:util";
import type { Option } from "commander";
import type { Logger } from "pino";
import { addressOf } from "@/server/api/http/caller";
import type { Services } from "@/server/api/services";
import { describeEvent } from "@/server/journal/event";
import { setting } from "./options";

export type LogFormat = "text" | "json";

export function logFormatOption(): Option {
  return setting("--log-format <format>", "json is one object a line, and logs requests too")
    .choices(["text", "json"])
    .default("text");
}

/**
 * Sets up logging. In JSON format, all console output goes through one logger, even a library's.
 */
export async function startLogs(logFormat: LogFormat): Promise<Logger | null> {
  // A log on a full disk must not stop the server, and reporting its error would only cause
  // another.
  const dropLine = (): void => undefined;
  for (const stream of [process.stdout, process.stderr]) stream.on("error", dropLine);
  if (logFormat === "text") return null;
  const { default: pino } = await import("pino");
  const logger = pino(
    {
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
    },
    pino.destination({ sync: true }).on("error", dropLine),
  );
  for (const method of ["log", "info", "warn", "error"] as const) {
    console[method] = (...said: unknown[]) => {
      const err = said.find((each) => each instanceof Error);
      const words = format(...said.filter((each) => each !== err));
      logger[method === "log" ? "info" : method](err ? { err } : {}, words || err?.message);
    };
  }
  return logger;
}

/**
 * Logs requests and journal entries. Query strings are left out, as they can hold a sign-in token.
 */
export function logActivity(logger: Logger, server: Server, services: Services): void {
  server.prependListener("request", (request, response) => {
    const began = performance.now();
    const { method, url = "" } = request;
    const address = addressOf(services.authenticator.policy, request);
    response.on("close", () => {
      const ms = Math.round(performance.now() - began);
      const path = url.split("?")[0];
      logger.info({ method, path, status: response.statusCode, ms, address }, "request");
    });
  });

  // `follow` first replays the earlier entries, which must not be logged again.
  let isPast = true;
  const { journal } = services.engine;
  journal.follow(({ seq, actor, event }) => {
    if (!isPast && journal.isOwn(seq))
      logger.info({ seq, actor, action: event.action }, describeEvent(event));
  });
  isPast = false;
}
