import { BreakerBody } from "@/lib/commands";
import { acting, readingAll } from "@/server/http/route";
import { breakerState } from "@/server/queries/breaker";

export const GET = readingAll(({ reader, query }) =>
  breakerState(reader, query.get("agent") || null),
);

export const POST = acting("operator", BreakerBody, async ({ desk, reader, actor, body }) => ({
  ...(await desk.setBreaker(actor, body)),
  ...breakerState(reader, body.agent),
}));
