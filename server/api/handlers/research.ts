import type { RESEARCH_ROUTES } from "@/lib/routes/research";
import type { CallerContext, Handlers } from "@/server/api/http/handler";
import { download } from "@/server/research/export/download";
import { scoreText, textToScore } from "@/server/research/psq-service";
import { type SqlContext, exportSql, runSql, sqlSchemaOf } from "@/server/research/sql/console";
import { watchedDatabases } from "@/server/research/sql/databases";

/** Passes on the request's signal, so that a query is stopped when its caller disconnects. */
function sqlContextOf({ research, reader, ask, signal, caller }: CallerContext): SqlContext {
  const reviews = research.reviews.list("full");
  return { run: research.run, reader, ask, reviews, signal, user: caller.name };
}

export const researchHandlers: Handlers<typeof RESEARCH_ROUTES> = {
  "GET lineage": ({ askJson, research, caller, query }) =>
    askJson("lineage", research.reviews.list(caller.audience), query.toString()),
  "GET lineage/ranking": ({ askJson, research, caller, query }) =>
    askJson("exposureRanking", research.reviews.list(caller.audience), query.get("limit")),
  "GET lineage/export": async ({ ask, research, caller, query, header }) => {
    const scheme = header("x-forwarded-proto") === "https" ? "https" : "http";
    const { origin } = new URL(`${scheme}://${header("host") ?? "localhost"}`);
    const reviews = research.reviews.list(caller.audience);
    const { content, type, name } = await ask("lineageFile", reviews, query.toString(), origin);
    return download(content, type, name);
  },
  "POST lineage/reviews": ({ research, actor, reader, body }) =>
    research.reviews.give(actor, reader, body),
  "POST sql": (context) => runSql(sqlContextOf(context), context.body),
  "POST sql/export": (context) => exportSql(sqlContextOf(context), context.body),
  "GET sql/databases": ({ reader }) => ({ items: watchedDatabases(reader) }),
  "GET sql/schema": async (context) => {
    const target = { agent: context.query.get("agent"), database: context.query.get("database") };
    return { items: await sqlSchemaOf(sqlContextOf(context), target) };
  },
  "GET sql/saved": ({ research }) => ({ items: research.saved.list() }),
  "POST sql/saved": async ({ research, actor, body: { replace, ...query } }) => {
    await research.saved.save(actor, query, replace);
    return query;
  },
  "DELETE sql/saved": ({ research, actor, query }) =>
    research.saved.remove(actor, query.get("name") ?? ""),
  "POST psq-scoring": ({ engine, reader, body }) =>
    scoreText(engine.settings.psqUrl, textToScore(reader, body)),
};
