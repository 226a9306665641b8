import { Scope } from "@/lib/diagnostics/model";
import { Refusal } from "@/lib/errors/refusal";
import type { Watch } from "@/lib/history/model";
import { parseTime } from "@/lib/list/query";
import type { READING_ROUTES } from "@/lib/routes/reading";
import { startOfDay } from "@/lib/time/days";
import { isDateOnly, isoTime } from "@/lib/time/moment";
import type { CallerContext, Handlers } from "@/server/api/http/handler";
import { openApiDocument } from "@/server/api/openapi";
import { diagnose } from "@/server/research/diagnostics/diagnose";
import { setupChecks } from "@/server/research/diagnostics/setup";

/** Returns null for a caller who may not see private data, since observed history has no tiers. */
function watchesFor({ caller, engine }: CallerContext): Watch[] | null {
  return caller.audience === "full" ? engine.history.observed().watches : null;
}

/** The moment that a request names, or the present. A date alone starts the agents' day. */
function momentIn({ query, engine }: CallerContext, now: number): string {
  const at = query.get("at");
  if (!at) return isoTime(now);
  const instant = parseTime("at", at);
  return isDateOnly(at) ? startOfDay(at, engine.settings.timezone) : instant;
}

export const readingHandlers: Handlers<typeof READING_ROUTES> = {
  "GET /api/health": ({ engine }) => ({
    ready: engine.mesh().ready,
    version: engine.mesh().version,
  }),
  // The metrics library is loaded only on a server that is scraped.
  "GET /metrics": async (context) =>
    (await import("@/server/api/http/metrics")).serveMetrics(context),
  "GET openapi.json": ({ engine }) => openApiDocument(engine.mesh().version),
  "GET summary": ({ channel }) => channel.snapshot(),
  "GET events": (context) => context.openStream(context),
  "GET changes": async ({ channel, query }) => {
    await channel.prepare();
    return { events: channel.catchUp(query.get("after")).filter(({ type }) => type !== "hello") };
  },
  "GET search": ({ askJson, query }) => askJson("search", query.toString()),
  "GET debt": ({ askJson, query }) => askJson("debt", query.get("limit")),
  "GET breakdown": ({ askJson, query }) => askJson("breakdown", query.toString()),
  "GET series": ({ askJson, query }) => askJson("series", query.toString()),
  "GET traffic": ({ askJson, query }) => askJson("traffic", query.toString()),
  "GET history": (context) => ({
    retentionDays: context.engine.settings.historyDays,
    watches: watchesFor(context) ?? [],
  }),
  "GET history/as-of": (context) => {
    // The present is taken before the watches, so that it falls within the latest of them.
    const now = Date.now();
    // A time in the future is answered with the present, and the answer's `at` says so.
    const at = Math.min(now, Date.parse(momentIn(context, now)));
    return context.askJson("asOf", watchesFor(context), isoTime(at));
  },
  "GET history/since": (context) =>
    context.askJson("since", watchesFor(context), momentIn(context, Date.now())),
  "GET history/changes": ({ askJson, engine, query }) =>
    askJson("transitions", engine.history.observed().watches, query.toString()),
  "GET statistics/calibration": ({ askJson }) => askJson("calibration"),
  "GET statistics/debt": ({ askJson, query }) => askJson("debtOverTime", query.toString()),
  "GET statistics/runs": ({ askJson, query }) => askJson("runs", query.toString()),
  "GET statistics/predictions": ({ askJson }) => askJson("predictions"),
  "GET behaviour": ({ askJson, query }) =>
    askJson("behaviour", query.get("finding"), query.get("whole") === "true"),
  "GET companions": ({ engine: { settings } }) => ({
    tokensPerCall: settings.tokensPerCall,
    psqConnected: settings.psqUrl !== null,
  }),
  "GET diagnostics": async ({ reader, ask, channel, engine, research, query, signal }) => {
    const { data: scope, error } = Scope.safeParse(Object.fromEntries(query));
    if (!scope) throw new Refusal(400, error.issues[0]?.message ?? error.message);
    const { publicKey } = engine.signer;
    return diagnose(
      { reader, ask, channel },
      scope,
      (job) => research.inspect({ ...job, publicKey }, signal),
      () => setupChecks({ ask, channel }),
    );
  },
};
